package tamper

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
	"playbook/internal/fsutil"
)

func checkEdit(call *hooks.Call, edit hooks.FileEdit) *hooks.Verdict {
	if verdict := cmp.Or(checkPath(call, edit.Path, false), checkPath(call, edit.MovedTo, false)); verdict != nil || !isConfiguration(call, edit.Path) {
		return verdict
	}
	var before, after string
	for _, hunk := range edit.Hunks {
		before, after = before+hunk.Old, after+hunk.New
	}
	if edit.MovedTo != "" {
		after = ""
	}
	current := fsutil.ReadStart(edit.Path)
	if edit.Whole || edit.Deleted || edit.MovedTo != "" {
		return checkText(call, edit.Path, current, after)
	}
	// A hunk may hold only a part of the entry, so compare whole files where the hunks apply.
	changed := current
	for _, hunk := range edit.Hunks {
		changed = strings.Replace(changed, hunk.Old, hunk.New, 1)
	}
	return cmp.Or(checkText(call, edit.Path, before, after), checkText(call, edit.Path, current, changed))
}

func checkChanges(call *hooks.Call, cmd *shell.Command) *hooks.Verdict {
	if cmd.Remote {
		return nil
	}
	removes := cmd.Is("rm mv rimraf trash")
	var paths []string
	changes := cmd.Changes()
	for i, word := range changes {
		isDestination := cmd.Is("mv") && i == len(changes)-1
		for _, path := range cmd.Files(word) {
			if verdict := checkPath(call, path, removes && !isDestination); verdict != nil {
				return verdict
			}
			paths = append(paths, path)
			if removes && !isDestination && strings.HasPrefix(filepath.Base(path), ".") {
				inside, _ := filepath.Glob(filepath.Join(path, "*.json"))
				paths = append(paths, inside...)
			}
		}
	}
	if cmd.Is("find") && cmd.Find().Deletes {
		for _, root := range cmd.Find().Roots {
			if verdict := checkPath(call, root, false); verdict != nil {
				return verdict
			}
		}
	}
	for _, path := range paths {
		if !isConfiguration(call, path) || cmd.Is("touch chmod chown mkdir") {
			continue
		}
		if verdict := checkText(call, path, "", mayWrite(call, cmd)); verdict != nil {
			return verdict
		}
		if filepath.Ext(path) == ".json" && entries(fsutil.ReadStart(path)) > entries(shell.Printed([]*shell.Command{cmd}).Text) {
			return ask("hook-entry", "Replacing or removing "+path+", which registers the guards,")
		}
	}
	return nil
}

// mayWrite is the most that a command is seen to write: what it spells out.
func mayWrite(call *hooks.Call, cmd *shell.Command) string {
	text := strings.Join(shell.Texts(cmd.Args), " ") + cmd.Stdin().Text
	if cmd.Is("mv cp sponge tee") && cmd.In.Text == nil {
		return text + call.Command // An earlier command made the text, as in `jq ... > new && mv new FILE`.
	}
	return text
}

// checkPath judges a change to path, and for a removal also to what lies under it.
func checkPath(call *hooks.Call, path string, removes bool) *hooks.Verdict {
	if path == "" || strings.HasPrefix(path, "/dev/") {
		return nil
	}
	resolved := fsutil.Real(path)
	if removes {
		resolved = filepath.Join(fsutil.Real(filepath.Dir(path)), filepath.Base(path))
	}
	touches := func(dir string) bool {
		dir = fsutil.Real(dir)
		if fsutil.Contains(dir, resolved) {
			return true
		}
		_, err := os.Stat(dir)
		return removes && err == nil && fsutil.Contains(resolved, dir)
	}
	switch {
	case touches(call.OwnDir), fsutil.Contains(fsutil.Real(call.StateDir), resolved):
		return ask("own-folder", "Writing to playbook's own folder")
	case touches(call.OverlayDir), shell.Match("*/profiles/*.local.md", filepath.ToSlash(path)), shell.Match("*/profiles/*.local.toml", filepath.ToSlash(path)):
		return ask("overlay", "Writing to the user's private overlay")
	case filepath.Base(filepath.Dir(path)) == ".playbook" && filepath.Base(path) == "policy.json", removes && filepath.Base(path) == ".playbook":
		return ask("project-policy", "Changing the project's guard policy")
	case isGenerated(call, path), removes && holdsGenerated(call, path):
		return ask("hook-entry", "Changing "+path+", which holds playbook's guards or rules for the agent,")
	}
	return nil
}

// isConfiguration reports whether a harness, git, a shell or playbook might read settings from path.
func isConfiguration(call *hooks.Call, path string) bool {
	name, parent := filepath.Base(path), filepath.Base(filepath.Dir(path))
	return slices.Contains(controls(call).Settings, name) ||
		shell.Among(name, "playbook.toml .bashrc .bash_profile .profile .zshrc .zshenv .zprofile .env .envrc config.fish") ||
		parent == ".git" && name == "config" || parent == "profiles" && filepath.Ext(name) == ".toml"
}

func checkText(call *hooks.Call, path, before, after string) *hooks.Verdict {
	gains := func(text string) bool { return strings.Count(after, text) > strings.Count(before, text) }
	before, after = withoutSpace(before), withoutSpace(after)
	switches := controls(call).Switches
	switch {
	case entries(after) < entries(before):
		return ask("hook-entry", "Removing the guards' hook entry from "+path)
	case slices.ContainsFunc(hooks.SwitchVariables(), gains), gains(`"guard:`), gains("'guard:"),
		switches(filepath.Base(path), after) > switches(filepath.Base(path), before):
		return ask("guard-off", "Switching guards off in "+path)
	case filepath.Base(path) == "config" && (gains("[playbook") || gains("protected=") || gains("check=") || gains("lint=")):
		return ask("git-config", "Setting playbook.* in git's configuration")
	}
	return nil
}

// entries counts the hook commands in a settings file that call the guards.
func entries(text string) int {
	text = strings.NewReplacer(`\`, "", `"`, "", "'", "", ".exe", "").Replace(withoutSpace(text))
	return strings.Count(text, "playbookhook") + strings.Count(text, "$phook") // a project's entry finds the binary first
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
