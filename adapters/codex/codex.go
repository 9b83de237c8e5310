// Package codex is the adapter for Codex.
package codex

import (
	"playbook/internal/claim"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

const variable = "CODEX_HOME"

// Adapter describes the harness.
func Adapter() harness.Adapter {
	return harness.Adapter{
		Identity: harness.Identity{Name: "codex", Title: "Codex", Program: "codex", Variable: variable, Default: true},
		Dir:      userDir,
		Parts: map[claim.Part]harness.Target{
			claim.Rules:       {Install: installRules, Places: places},
			claim.Skills:      {Install: installSkills},
			claim.Agents:      {Install: func(s *harness.Setup) error { return agentFolder(s.Location).Install(s) }},
			claim.Hooks:       {Install: func(s *harness.Setup) error { return hookFile(s.Location).InstallHooks(s) }},
			claim.Guards:      {Install: func(s *harness.Setup) error { return hookFile(s.Location).InstallGuards(s, guardEntries()) }},
			claim.Env:         {Install: installEnv},
			claim.Timeouts:    {Install: installTimeouts},
			claim.MCP:         {Install: installServers},
			claim.Permissions: {Install: installPermissions},
		},
		Finish:      finishHooks,
		Events:      events(),
		Options:     []harness.Option{{Flag: trustFlag, Usage: "record Codex's trust in the hooks that this run installs"}},
		Dialect:     &harness.Dialect{Entries: guardEntries(), Decode: decode},
		Controls:    controls,
		Check:       check,
		CheckRepo:   checkRepo,
		Belongings:  belongings,
		OwnRules:    ownRules(),
		Transcripts: &harness.Transcripts{Dirs: transcriptDirs, NewReader: newTranscriptReader},
	}
}

func userDir(m machine.Machine) string { return m.Dir(variable, "~/.codex") }
