package gemini

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"playbook/adapters/internal/hookwire"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/markdown"
)

func check(in *harness.Inspection) {
	checkSettings(in)
	checkTrust(in)
	checkSkills(in)
	checkAgents(in)
	canary := func(event, dir string) []byte { return hookwire.CanaryFor("run_shell_command", event, dir) }
	hookFile(in.Location).CallGuards(in, guardEntries(), harness.GuardRunner{Shell: "bash", Payload: canary})
	for _, file := range envFiles(in.Machine, in.WorkDir) {
		in.CheckEnvFile(file)
	}
}

// decodeSettings reads a whole file that may hold comments. Values of another type are left empty.
func decodeSettings(file claim.Document, into any) error {
	if text, _ := fsutil.ReadFile(file.Path); bytes.HasPrefix(text, []byte("\ufeff")) {
		return fault.New("starts with a byte order mark").At(1, 1).Try("Save it as UTF-8 without one.")
	}
	document, err := file.Read()
	if err != nil {
		return err
	}
	whole, err := document.Get(nil)
	_ = json.Unmarshal(whole, into)
	return err
}

func checkSettings(in *harness.Inspection) {
	var offIn string // a project's word on it is the last
	for _, scope := range in.Scopes() {
		var settings struct {
			Hooks struct {
				Enabled  *bool    `json:"enabled"`
				Disabled []string `json:"disabled"`
			} `json:"hooksConfig"`
		}
		file := settingsFile(scope)
		if err := decodeSettings(file, &settings); err != nil {
			failure := fault.From(err)
			failure.Hint = strings.TrimSpace(failure.Hint + " " + noStart)
			in.Report(harness.Broken, harness.Ignored, failure.In(file.Path))
		}
		if enabled := settings.Hooks.Enabled; enabled != nil {
			offIn = map[bool]string{false: file.Path}[*enabled]
		}
		if slices.ContainsFunc(settings.Hooks.Disabled, hookFile(in.Location).Ours) {
			in.Report(harness.Broken, "hooks-off", fault.New("hooksConfig.disabled lists a hook of playbook's").In(file.Path).Try("Take it off the list."))
		}
	}
	if offIn != "" && in.Installed(claim.Hooks, claim.Guards) != nil {
		in.Report(harness.Broken, "hooks-off", fault.New("hooksConfig.enabled turns off every hook").In(offIn).Try("Remove the setting."))
	}
}

// checkTrust reports a folder that the user has refused to trust. The nearest entry above it decides.
func checkTrust(in *harness.Inspection) {
	var folders map[string]string
	file := claim.Document{Path: filepath.Join(in.Dir, "trustedFolders.json"), Format: edit.JSONC}
	_ = decodeSettings(file, &folders) // Gemini CLI itself complains of one that it cannot read.
	nearest := ""
	for _, folder := range content.Names(folders) {
		if _, inside := fsutil.Within(fsutil.Real(folder), in.WorkDir); inside && len(folder) > len(nearest) {
			nearest = folder
		}
	}
	if folders[nearest] == "DO_NOT_TRUST" && in.Installed(claim.Hooks, claim.Guards) != nil {
		in.Report(harness.Warning, "hooks-off", fault.New("Gemini CLI runs no hooks in %s, which is not trusted", in.Machine.Tilde(nearest)).
			In(file.Path).Try("If you trust the folder, say so with /permissions in Gemini CLI."))
	}
}

func checkSkills(in *harness.Inspection) {
	for _, pair := range harness.Twins(append(in.FindSkills(inFolder(in.Location, "skills"), 1), in.FindSkills(skillsDir(in.Location), 1)...)) {
		in.Report(in.LevelOf(pair[0].Path), "duplicate-skill", fault.New("Gemini CLI loads %s in its place", in.Show(pair[1].Path)).
			In(pair[0].Path).Try("Remove one of the two, or give it another name."))
	}
}

func checkAgents(in *harness.Inspection) {
	dir := agentFolder(in.Location).Dir
	entries, _ := os.ReadDir(dir) // No folder, no subagents.
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if filepath.Ext(path) != ".md" {
			continue
		}
		text, ok := in.ReadText(path)
		if !ok {
			continue
		}
		if _, err := markdown.DecodeFrontmatter(text, &agentHeader{}); entry.Type()&os.ModeSymlink != 0 || err != nil {
			in.Report(in.LevelOf(path), harness.Ignored, fault.New("Gemini CLI does not load this subagent").In(path).
				Try("Make it a plain file, not a link, whose tools are a YAML list. Or move it to the rules repo, and playbook converts it."))
		}
	}
}

func checkRepo(p *content.Playbook) []harness.Finding {
	prose := regexp.MustCompile("(?s)```.*?```|`[^`]*`").ReplaceAllString(p.Rules, "code")
	words := slices.DeleteFunc(strings.Fields(prose), func(word string) bool { return !isImport(word) })
	if len(words) == 0 {
		return nil
	}
	return []harness.Finding{harness.Warning.Finding("rules-import", fault.New("Gemini CLI takes %s in the rules for an import", strings.Join(words, ", ")).
		Try("Put each word that starts with @ in backticks."))}
}

func isImport(word string) bool {
	return len(word) > 1 && word[0] == '@' && (word[1] == '.' || word[1] == '/' || word[1]|0x20 >= 'a' && word[1]|0x20 <= 'z')
}
