package opencode

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/adapters/internal/hookwire"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/markdown"
	"playbook/internal/receipt"
)

func check(in *harness.Inspection) {
	for _, scope := range in.Scopes() {
		for _, file := range configFiles(scope) {
			if _, err := file.Read(); err != nil {
				failure := fault.From(err)
				failure.Hint = strings.TrimSpace(failure.Hint + " " + noStart)
				in.Report(harness.Broken, harness.Ignored, failure.In(file.Path))
			}
		}
		checkAgents(in, inFolder(scope, "agents"))
		checkAgents(in, inFolder(scope, "agent"))
	}
	checkInstructions(in)
	checkVariable(in, "OPENCODE_PURE", "plugins", claim.Guards, claim.Hooks, claim.Env, claim.Permissions)
	checkVariable(in, "OPENCODE_DISABLE_EXTERNAL_SKILLS", "skills from .agents", claim.Skills)
	if in.Shared() {
		checkVariable(in, "OPENCODE_DISABLE_PROJECT_CONFIG", "project's files", claim.Parts()...)
	}
	callGuards(in)
}

// checkInstructions finds a list that replaces the one with playbook's entry. The lists in a project add up.
func checkInstructions(in *harness.Inspection) {
	ours := ""
	for _, file := range configFiles(in.Location) {
		document, err := file.Read()
		if err != nil || in.Shared() {
			return
		}
		if list, _ := document.Get(edit.Key{instructionsKey}); list != nil && ours != "" {
			in.Report(harness.Broken, "rules-hidden", fault.New("its instructions replace those of %s, which list the rules", in.Show(ours)).
				In(file.Path).Try("Run `playbook sync`, which moves the entry."))
		}
		if slices.ContainsFunc(in.Installed(claim.Rules), func(r receipt.Record) bool { return r.Path == file.Path && r.Kind == claim.Element }) {
			ours = file.Path
		}
	}
}

func checkAgents(in *harness.Inspection, dir string) {
	for _, name := range listMarkdown(dir) {
		var header struct {
			Tools any `yaml:"tools"`
		}
		path := filepath.Join(dir, name)
		text, _ := in.ReadText(path)
		_, _ = markdown.DecodeFrontmatter(text, &header) // OpenCode passes over a file that it cannot parse.
		if _, isTable := header.Tools.(map[string]any); header.Tools != nil && !isTable {
			in.Report(harness.Broken, harness.Ignored, fault.New("OpenCode does not start, since the tools of this subagent are not a table").In(path).
				Try("Remove that line. Or move the file to the rules repo, and playbook converts it."))
		}
	}
}

func listMarkdown(dir string) []string {
	names, _ := fs.Glob(os.DirFS(dir), "*.md") // The pattern is sound.
	return names
}

func checkVariable(in *harness.Inspection, variable, lost string, parts ...claim.Part) {
	if isSet(in.Location, variable) && in.Installed(parts...) != nil {
		in.Report(harness.Broken, "switched-off", fault.New("%s is set in this shell, so OpenCode loads no %s", variable, lost).Try("Unset the variable."))
	}
}

// callGuards has doctor run the plugin's command, if the plugin still has it.
func callGuards(in *harness.Inspection) {
	path, command := pluginFile(in.Location, claim.Guards), commands(in.Location).Guard()
	if text, _ := content.ReadHarnessText(path); !bytes.Contains(text, edit.Encode(command)) {
		return
	}
	for _, entry := range guardEntries() {
		in.Calls = append(in.Calls, harness.GuardCall{
			Event: entry.Event, File: path, Args: []string{"sh", "-c", command},
			Payload: hookwire.CanaryFor("bash", entry.Event, in.WorkDir), Timeout: entry.Timeout,
		})
	}
}
