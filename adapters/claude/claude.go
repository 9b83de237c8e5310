// Package claude is the adapter for Claude Code.
package claude

import (
	"strings"

	"playbook/internal/claim"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

const (
	variable        = "CLAUDE_CONFIG_DIR"
	projectVariable = "CLAUDE_PROJECT_DIR"
)

// Adapter describes the harness.
func Adapter() harness.Adapter {
	return harness.Adapter{
		Identity: harness.Identity{Name: "claude", Title: "Claude Code", Program: "claude", Variable: variable, ProjectVariable: projectVariable, Default: true},
		Dir:      userDir,
		Parts: map[claim.Part]harness.Target{
			claim.Rules:       {Install: installRules, Places: places},
			claim.Skills:      {Install: func(s *harness.Setup) error { return s.SkillsIn(skillsDir(s.Location)) }},
			claim.Agents:      {Install: func(s *harness.Setup) error { return agentFolder(s.Location).Install(s) }},
			claim.Hooks:       {Install: func(s *harness.Setup) error { return hookFile(s.Location).InstallHooks(s) }},
			claim.Guards:      {Install: func(s *harness.Setup) error { return hookFile(s.Location).InstallGuards(s, guardEntries()) }},
			claim.Env:         {Install: installEnv},
			claim.Timeouts:    {Install: installTimeouts},
			claim.MCP:         {Install: installServers},
			claim.Permissions: {Install: installPermissions},
		},
		Events:         strings.Fields(events),
		Dialect:        &harness.Dialect{Entries: guardEntries(), Decode: decode},
		Controls:       controls,
		EnvFiles:       envFiles,
		Check:          check,
		CheckRepo:      checkRepo,
		Belongings:     belongings,
		OwnRules:       ownRules(),
		PluginSwitches: pluginSwitches,
		Plugin:         pluginAdapter,
		Transcripts:    &harness.Transcripts{Dirs: transcriptDirs, NewReader: newTranscriptReader},
	}
}

func userDir(m machine.Machine) string { return m.Dir(variable, "~/.claude") }
