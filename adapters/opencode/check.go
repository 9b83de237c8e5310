package opencode

import (
	"bytes"
	"path/filepath"
	"slices"

	"playbook/adapters/internal/hookwire"
	"playbook/adapters/internal/inspect"
	"playbook/adapters/internal/target"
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
		for _, file := range config {
			file.Check(in, scope)
		}
		checkAgents(in, agentsDir.At(scope))
		checkAgents(in, oldAgentsDir.At(scope))
	}
	if !in.Shared() { // The lists in a project add up.
		checkInstructions(in)
	}
	checkSwitch(in, "OPENCODE_PURE", "plugins", claim.Guards, claim.Hooks, claim.Env, claim.Permissions)
	checkSwitch(in, "OPENCODE_DISABLE_EXTERNAL_SKILLS", "skills from .agents", claim.Skills)
	if in.Shared() {
		checkSwitch(in, "OPENCODE_DISABLE_PROJECT_CONFIG", "project's files", claim.Parts()...)
	}
}

// checkInstructions finds a list that replaces the one with playbook's entry.
func checkInstructions(in *harness.Inspection) {
	ours := ""
	for _, file := range config.at(in.Location) {
		document, err := file.Read()
		if err != nil {
			return // It has been reported.
		}
		if list, _ := document.Get(edit.Key{instructionsKey}); list != nil && ours != "" {
			failure := fault.New("its instructions replace those of %s, which list the rules", in.Show(ours)).
				In(file.Path).Try("Run `playbook sync`, which moves the entry.")
			in.Report(harness.Broken, "rules-hidden", failure)
		}
		isEntry := func(r receipt.Record) bool { return r.Path == file.Path && r.Kind == claim.Element }
		if slices.ContainsFunc(in.Installed(claim.Rules), isEntry) {
			ours = file.Path
		}
	}
}

func checkAgents(in *harness.Inspection, dir string) {
	for _, path := range inspect.MarkdownFiles(dir) {
		var header struct {
			Tools any `yaml:"tools"`
		}
		text, _ := in.ReadText(path)
		_, _ = markdown.DecodeFrontmatter(text, &header) // OpenCode passes over a file that it cannot parse.
		if _, isTable := header.Tools.(map[string]any); header.Tools != nil && !isTable {
			failure := fault.New("OpenCode does not start, since the tools of this subagent are not a table").In(path).
				Try("Remove that line. Or move the file to the rules repo, and playbook converts it.")
			in.Report(harness.Broken, harness.Ignored, failure)
		}
	}
}

// checkSwitch reports a variable with which OpenCode goes without some parts that are installed.
func checkSwitch(in *harness.Inspection, variable, lost string, parts ...claim.Part) {
	if isSet(in.Machine, variable) && in.Installed(parts...) != nil {
		failure := fault.New("%s is set in this shell, so OpenCode loads no %s", variable, lost)
		in.Report(harness.Broken, "switched-off", failure.Try("Unset the variable."))
	}
}

// callGuards has doctor run the plugin's command, if the plugin still has it.
func callGuards(in *harness.Inspection) {
	path := filepath.Join(pluginsDir.At(in.Location), pluginName(claim.Guards))
	command := commands.Guard(in.Location)
	text, _ := content.ReadHarnessText(path) // Doctor names a file of playbook's that cannot be read.
	if !bytes.Contains(text, edit.Encode(command)) {
		return
	}
	for _, entry := range hookwire.Entries(events) {
		target.CallGuard(in, harness.GuardCall{File: path, Args: []string{"sh", "-c", command}}, entry, "bash")
	}
}
