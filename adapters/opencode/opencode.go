// Package opencode is the adapter for OpenCode.
package opencode

import (
	"path/filepath"

	"playbook/internal/claim"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// variable moves the folder. OPENCODE_CONFIG_DIR only adds a second one.
const variable = "XDG_CONFIG_HOME"

// Adapter describes the harness.
func Adapter() harness.Adapter {
	return harness.Adapter{
		Identity: harness.Identity{Name: "opencode", Title: "OpenCode", Program: "opencode", Variable: variable},
		Dir:      userDir,
		Parts: map[claim.Part]harness.Target{
			claim.Rules:       {Install: installRules, Places: places},
			claim.Skills:      {Install: installSkills},
			claim.Agents:      {Install: func(s *harness.Setup) error { return agentFolder(s.Location).Install(s) }},
			claim.Hooks:       {Install: installHooks},
			claim.Guards:      {Install: installGuards},
			claim.Env:         {Install: installEnv},
			claim.Timeouts:    {Install: installTimeouts},
			claim.MCP:         {Install: installServers},
			claim.Permissions: {Install: installPermissions},
		},
		Events:   events(),
		Finish:   claimSchema,
		Dialect:  &harness.Dialect{Entries: guardEntries(), Decode: decode},
		Controls: controls,
		Check:    check,
	}
}

func userDir(m machine.Machine) string {
	return filepath.Join(m.Dir(variable, "~/.config"), "opencode")
}

func toolbox() harness.Toolbox {
	return harness.Toolbox{
		"Bash": {"bash"}, "Read": {"read"}, "Write": {"write", "apply_patch"}, "Edit": {"edit", "apply_patch"}, "MultiEdit": {"edit", "apply_patch"},
		"Grep": {"grep"}, "Glob": {"glob"}, "WebFetch": {"webfetch"}, "WebSearch": {"websearch"},
		"Skill": {"skill"}, "TodoWrite": {"todowrite"}, "AskUserQuestion": {"question"}, "Agent": {"task"}, "Task": {"task"},
	}
}
