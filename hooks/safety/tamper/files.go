package tamper

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
	"playbook/internal/fsutil"
)

func checkEdit(call *hooks.Call, edit hooks.FileEdit) *hooks.Verdict {
	verdict := cmp.Or(checkPath(call, edit.Path, false), checkPath(call, edit.MovedTo, false))
	if verdict != nil || !isConfiguration(call, edit.Path) {
		return verdict
	}
	var before, after string
	for _, hunk := range edit.Hunks {
		before += hunk.Old
		after += hunk.New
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

// checkChanges judges the files that a command writes, moves or removes.
func checkChanges(call *hooks.Call, cmd *shell.Command) *hooks.Verdict {
	if cmd.Remote {
		return nil
	}
	var paths []string
	changes := cmd.Changes()
	for i, word := range changes {
		removes := cmd.Is("rm rimraf trash") || cmd.Is("mv") && i < len(changes)-1
		for _, path := range cmd.Files(word) {
			if verdict := checkPath(call, path, removes); verdict != nil {
				return verdict
			}
			paths = append(paths, path)
			if removes && strings.HasPrefix(filepath.Base(path), ".") { // it may be a harness's folder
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
		if verdict := checkNewContent(call, cmd, path); verdict != nil {
			return verdict
		}
	}
	return nil
}

// checkNewContent judges what a command may leave in a settings file that it changes.
func checkNewContent(call *hooks.Call, cmd *shell.Command, path string) *hooks.Verdict {
	if !isConfiguration(call, path) || cmd.Is("touch chmod chown mkdir") {
		return nil
	}
	if verdict := checkText(call, path, "", mayWrite(call, cmd)); verdict != nil {
		return verdict
	}
	if filepath.Ext(path) == ".json" && entries(fsutil.ReadStart(path)) > entries(cmd.Stdout().Text) {
		return ask("hook-entry", "Replacing or removing "+path+", which registers the guards,")
	}
	return nil
}

// mayWrite is the most that a command is seen to write: what it spells out.
func mayWrite(call *hooks.Call, cmd *shell.Command) string {
	text := shell.Joined(cmd.Args, " ") + cmd.Stdin().Text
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
		resolved = fsutil.InRealFolder(path)
	}
	touches := func(dir string) bool {
		dir = fsutil.Real(dir)
		removesParent := removes && fsutil.Contains(resolved, dir) && fsutil.Exists(dir)
		return removesParent || fsutil.Contains(dir, resolved)
	}
	name := filepath.Base(path)
	switch {
	case touches(call.OwnDir), fsutil.Contains(fsutil.Real(call.StateDir), resolved):
		return ask("own-folder", "Writing to playbook's own folder")
	case touches(call.OverlayDir), shell.MatchAny(filepath.ToSlash(path), "*/profiles/*.local.md", "*/profiles/*.local.toml"):
		return ask("overlay", "Writing to the user's private overlay")
	case filepath.Base(filepath.Dir(path)) == ".playbook" && name == "policy.json",
		removes && name == ".playbook":
		return ask("project-policy", "Changing the project's guard policy")
	case isGenerated(call, path), removes && holdsGenerated(call, path):
		return ask("hook-entry", "Changing "+path+", which holds playbook's guards or rules for the agent,")
	}
	return nil
}

// isConfiguration reports whether a harness, git, a shell or playbook might read settings from path.
func isConfiguration(call *hooks.Call, path string) bool {
	const names = "playbook.toml .bashrc .bash_profile .profile .zshrc .zshenv .zprofile .env .envrc config.fish"
	name := filepath.Base(path)
	if shell.Among(name, names) || slices.Contains(controls(call).Settings, name) {
		return true
	}
	return shell.MatchAny(filepath.Base(filepath.Dir(path))+"/"+name, ".git/config", "profiles/*.toml")
}

// checkText judges a change to the text of a settings file.
func checkText(call *hooks.Call, path, before, after string) *hooks.Verdict {
	before = withoutSpace(before)
	after = withoutSpace(after)
	gains := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool {
			return strings.Count(after, text) > strings.Count(before, text)
		})
	}
	switch {
	case entries(after) < entries(before):
		return ask("hook-entry", "Removing the guards' hook entry from "+path)
	case gains(hooks.SwitchVariables()...), gains(`"guard:`, "'guard:"),
		countSwitches(call, path, after) > countSwitches(call, path, before):
		return ask("guard-off", "Switching guards off in "+path)
	case filepath.Base(path) == "config" && gains("[playbook", "protected=", "check=", "lint="):
		return ask("git-config", "Setting playbook.* in git's configuration")
	}
	return nil
}

// entries counts the hook commands in a settings file that call the guards.
func entries(text string) int {
	text = strings.NewReplacer(`\`, "", `"`, "", "'", "", ".exe", "").Replace(withoutSpace(text))
	// A project's entry finds the binary first, and then runs "$p" hook.
	return strings.Count(text, "playbookhook") + strings.Count(text, "$phook")
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
