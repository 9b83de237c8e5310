// Package claude is the adapter for Claude Code.
package claude

import (
	"time"

	"playbook/adapters/internal/hookwire"
	"playbook/adapters/internal/target"
	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

const (
	name            = "claude"
	variable        = "CLAUDE_CONFIG_DIR"
	projectVariable = "CLAUDE_PROJECT_DIR"
)

var (
	skillsDir   = target.Path{User: "skills", Project: ".claude/skills", Plugin: "skills"}
	agentsDir   = target.Path{User: "agents", Project: ".claude/agents", Plugin: "agents"}
	commandsDir = target.Path{User: "commands", Project: ".claude/commands"}

	settingsFile = target.File{
		Path:   target.Path{User: "settings.json", Project: ".claude/settings.json"},
		Format: edit.JSON,
		Hint:   "Claude Code ignores the whole file if it cannot read it.",
	}
	localSettings = target.Path{Project: ".claude/settings.local.json"}
	serversFile   = target.File{
		Path:   target.Path{User: "~/.claude.json", Moved: ".claude.json", Project: ".mcp.json"},
		Format: edit.JSON,
	}

	skills    = target.Skills{Dir: skillsDir, Needs: target.AnyFrontmatter, Check: checkHiddenSkills}
	agents    = target.Agents{Dir: agentsDir, Extension: ".md"}
	variables = target.Variables{File: settingsFile, Key: []string{"env"}}
	hookFile  = target.Hooks{
		File:     settingsFile.InPlugin("hooks/hooks.json"),
		Commands: target.Commands{Harness: name, ProjectTop: "$" + projectVariable, PluginTop: pluginRoot},
		Events:   events,
		Unit:     time.Second,
	}

	events = []string{
		"PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch", "Notification", "UserPromptSubmit",
		"UserPromptExpansion", "SessionStart", "SessionEnd", "Stop", "StopFailure", "Interrupt", "SubagentStart",
		"SubagentStop", "PreCompact", "PostCompact", "PreModelSwitch", "PostModelSwitch", "PermissionRequest",
		"PermissionDenied", "Setup", "TeammateIdle", "TaskCreated", "TaskCompleted", "Elicitation",
		"ElicitationResult", "ConfigChange", "WorktreeCreate", "WorktreeRemove", "InstructionsLoaded", "CwdChanged",
		"FileChanged", "DirectoryAdded", "MessageDisplay", "PreSkillShellCommand",
	}
)

// Adapter describes the harness.
func Adapter() harness.Adapter {
	entries := hookwire.Entries(events)
	return harness.Adapter{
		Identity: harness.Identity{
			Name: name, Title: "Claude Code", Program: "claude", Default: true,
			Variable: variable, ProjectVariable: projectVariable,
		},
		Dir: userDir,
		Parts: target.Table{
			claim.Rules: target.Rules{
				Files:   rulesFiles,
				Install: target.ByScope{User: installUserRules, Project: installProjectRules}.Install,
				Check:   checkImports,
			},
			claim.Skills: skills,
			claim.Agents: agents,
			claim.Hooks:  hookFile,
			claim.Guards: target.Guards{
				Hooks: hookFile, Entries: entries, Shell: "/bin/sh", ShellTool: "Bash", Env: hookEnv,
			},
			claim.Env:      variables,
			claim.Timeouts: target.Custom{Install: installTimeouts, Places: settingsFile.Places},
			claim.MCP: target.Servers{
				File: serversFile, Key: "mcpServers", Render: target.ClaudeServer("stdio"), Omissible: target.LocalType,
			},
			claim.Permissions: target.PermissionLists{File: settingsFile},
		}.Parts(),
		Events:         events,
		Dialect:        &harness.Dialect{Entries: entries, Decode: decode},
		Controls:       controls,
		EnvFiles:       envFiles,
		Check:          checkSettings,
		CheckRepo:      checkRepo,
		ReadUserItems:  userItems,
		OwnRules:       ownRules,
		PluginSwitches: pluginSwitches,
		Plugin:         pluginAdapter,
		Transcripts:    &harness.Transcripts{Dirs: transcriptDirs, NewReader: newTranscriptReader},
	}
}

func userDir(m machine.Machine) string { return m.Dir(variable, "~/.claude") }
