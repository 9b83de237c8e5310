package gemini

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"playbook/adapters/internal/inspect"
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
}

// decodeSettings reads a whole file that may hold comments. Values of another type are left empty.
func decodeSettings(file claim.Document, into any) error {
	text, _ := fsutil.ReadFile(file.Path) // Read says what is wrong.
	if _, hasMark := fsutil.CutBOM(text); hasMark {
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
	isOurs := func(command string) bool { return hookFile.Commands.Ours(in.Location, command) }
	enabled := true
	var decidedIn string // A project's word on it is the last.
	for _, scope := range in.Scopes() {
		var settings struct {
			Hooks struct {
				Enabled  *bool    `json:"enabled"`
				Disabled []string `json:"disabled"`
			} `json:"hooksConfig"`
		}
		file := settingsFile.At(scope)
		if err := decodeSettings(file, &settings); err != nil {
			settingsFile.Report(in, scope, err)
		}
		if settings.Hooks.Enabled != nil {
			enabled = *settings.Hooks.Enabled
			decidedIn = file.Path
		}
		if slices.ContainsFunc(settings.Hooks.Disabled, isOurs) {
			failure := fault.New("hooksConfig.disabled lists a hook of playbook's").In(file.Path)
			in.Report(harness.Broken, "hooks-off", failure.Try("Take it off the list."))
		}
	}
	if !enabled && in.Installed(claim.Hooks, claim.Guards) != nil {
		failure := fault.New("hooksConfig.enabled turns off every hook").In(decidedIn).Try("Remove the setting.")
		in.Report(harness.Broken, "hooks-off", failure)
	}
}

// checkTrust reports a folder that the user has refused to trust. The nearest entry above it decides.
func checkTrust(in *harness.Inspection) {
	var folders map[string]string
	file := claim.Document{Path: filepath.Join(in.Dir, "trustedFolders.json"), Format: edit.JSONC}
	_ = decodeSettings(file, &folders) // Gemini CLI itself complains of one that it cannot read.
	nearest := ""
	for _, folder := range content.Names(folders) {
		if fsutil.Contains(fsutil.Real(folder), in.WorkDir) && len(folder) > len(nearest) {
			nearest = folder
		}
	}
	if folders[nearest] == "DO_NOT_TRUST" && in.Installed(claim.Hooks, claim.Guards) != nil {
		failure := fault.New("Gemini CLI runs no hooks in %s, which is not trusted", in.Machine.Tilde(nearest)).
			In(file.Path).Try("If you trust the folder, say so with /permissions in Gemini CLI.")
		in.Report(harness.Warning, "hooks-off", failure)
	}
}

func checkSkills(in *harness.Inspection) {
	own := inspect.Skills(in, ownSkillsDir.At(in.Location), 1)
	shared := inspect.Skills(in, skillsDir.At(in.Location), 1)
	for loser, winner := range inspect.Namesakes(append(own, shared...)) {
		failure := fault.New("Gemini CLI loads %s in its place", in.Show(winner.Path)).In(loser.Path).
			Try("Remove one of the two, or give it another name.")
		in.Report(in.LevelOf(loser.Path), "duplicate-skill", failure)
	}
}

func checkAgents(in *harness.Inspection) {
	for _, path := range inspect.MarkdownFiles(agentsDir.At(in.Location)) {
		text, ok := in.ReadText(path)
		if !ok {
			continue
		}
		if _, err := markdown.DecodeFrontmatter(text, &agentHeader{}); err != nil || inspect.IsLink(path) {
			failure := fault.New("Gemini CLI does not load this subagent").In(path).
				Try("Make it a plain file, not a link, whose tools are a YAML list. " +
					"Or move it to the rules repo, and playbook converts it.")
			in.Report(in.LevelOf(path), harness.Ignored, failure)
		}
	}
}

func checkEnvFiles(in *harness.Inspection) {
	for _, file := range envFiles(in.Machine, in.WorkDir) {
		inspect.EnvFile(in, file)
	}
}

// checkRepo finds the words of the rules that Gemini CLI would try to import.
func checkRepo(p *content.Playbook) []harness.Finding {
	// Gemini CLI knows code only by its backticks, and has no escape for a space, so each word is read alone.
	prose := regexp.MustCompile("(?s)```.*?```|`[^`]*`").ReplaceAllString(p.Rules, "code")
	var words []string
	for word := range strings.FieldsSeq(prose) {
		for _, found := range markdown.ImportsIn(word) {
			if strings.Contains("./"+letters, strings.ToLower(found.Name[:1])) {
				words = append(words, word)
			}
		}
	}
	if words == nil {
		return nil
	}
	failure := fault.New("Gemini CLI takes %s in the rules for an import", strings.Join(words, ", ")).
		Try("Put each word that starts with @ in backticks.")
	return []harness.Finding{harness.Warning.Finding("rules-import", failure)}
}
