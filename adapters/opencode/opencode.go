// Package opencode is the adapter for OpenCode.
package opencode

import (
	"path/filepath"
	"slices"

	"playbook/adapters/internal/hookwire"
	"playbook/adapters/internal/target"
	"playbook/internal/claim"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// variable moves the folder. OPENCODE_CONFIG_DIR only adds a second one.
const variable = "XDG_CONFIG_HOME"

var (
	agentsDir    = target.Path{User: "agents", Project: ".opencode/agents"}
	oldAgentsDir = target.Path{User: "agent", Project: ".opencode/agent"}
	pluginsDir   = target.Path{User: "plugins", Project: ".opencode/plugins"}
	rivalSkills  = []target.Path{
		{User: "skills", Project: ".opencode/skills"},
		{User: "skill", Project: ".opencode/skill"},
		{User: "~/.claude/skills", Project: ".claude/skills"}, // wherever Claude Code itself keeps them
	}

	commands = target.Commands{Harness: "opencode"}
	// events has no Stop, since a plugin cannot hold one.
	events = []string{"SessionStart", "PreToolUse", "PostToolUse"}
)

// Adapter describes the harness.
func Adapter() harness.Adapter {
	return harness.Adapter{
		Identity: harness.Identity{Name: "opencode", Title: "OpenCode", Program: "opencode", Variable: variable},
		Dir:      userDir,
		Parts: target.Table{
			claim.Rules: target.Custom{
				Install: target.ByScope{User: installUserRules, Project: installProjectRules}.Install,
				Places:  config.Places,
			},
			claim.Skills: target.Skills{
				Dir: target.SharedSkills, Needs: target.NameInFrontmatter, Rivals: rivalSkills,
			},
			claim.Agents:   target.Agents{Dir: agentsDir, Extension: ".md", Render: renderAgent, BuiltIn: isBuiltIn},
			claim.Hooks:    target.Custom{Install: installHooks, Places: pluginsDir.AsFolder},
			claim.Guards:   target.Custom{Install: installGuards, Places: pluginsDir.AsFolder, Check: callGuards},
			claim.Env:      target.Custom{Install: installEnv, Places: pluginsDir.AsFolder},
			claim.Timeouts: target.Custom{Install: installTimeouts, Places: pluginsDir.AsFolder},
			claim.MCP:      target.Servers{File: config, Key: "mcp", Render: renderServer, Omissible: omissible},
			claim.Permissions: target.CommandRules{
				// The last rule that matches wins, so an ask could loosen a deny of the user's.
				Dir: pluginsDir, Name: pluginName(claim.Permissions),
				Decisions: []string{"deny"}, Render: renderDenials,
			},
		}.Parts(),
		Events:   events,
		Finish:   claimSchema,
		Dialect:  &harness.Dialect{Entries: hookwire.Entries(events), Decode: decode},
		Controls: controls,
		Check:    check,
	}
}

func userDir(m machine.Machine) string {
	return filepath.Join(m.Dir(variable, "~/.config"), "opencode")
}

func toolbox() target.Toolbox {
	return target.Toolbox{
		"Bash": {"bash"}, "Read": {"read"}, "Grep": {"grep"}, "Glob": {"glob"},
		"Write": {"write", "apply_patch"}, "Edit": {"edit", "apply_patch"}, "MultiEdit": {"edit", "apply_patch"},
		"WebFetch": {"webfetch"}, "WebSearch": {"websearch"},
		"Skill": {"skill"}, "TodoWrite": {"todowrite"}, "AskUserQuestion": {"question"},
		"Agent": {"task"}, "Task": {"task"},
	}
}

// isSet reports whether one of OpenCode's switches is on in this shell.
func isSet(m machine.Machine, variable string) bool {
	return slices.Contains([]string{"1", "true"}, m.Getenv(variable))
}
