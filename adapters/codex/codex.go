// Package codex is the adapter for Codex.
package codex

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
	variable     = "CODEX_HOME"
	rulesName    = "AGENTS.md"
	overrideName = "AGENTS.override.md" // is read instead, unless it is empty
	hooksName    = "hooks.json"
	serversKey   = "mcp_servers"
	dropsFile    = "Codex ignores every hook in the file while this is there."
)

var (
	rulesFile    = target.Path{User: rulesName, Project: rulesName}
	overrideFile = target.Path{User: overrideName, Project: overrideName}
	ownSkillsDir = target.Path{User: "skills", Project: ".codex/skills"}
	agentsDir    = target.Path{User: "agents", Project: ".codex/agents"}
	policyDir    = target.Path{User: "rules", Project: ".codex/rules"}
	configFile   = target.File{
		Path:   target.Path{User: "config.toml", Project: ".codex/config.toml"},
		Format: edit.TOML,
		Hint:   "Codex does not start if it cannot read this file.",
	}

	skills = target.Skills{
		Dir: target.SharedSkills, Needs: target.StrictFrontmatter, Rivals: []target.Path{ownSkillsDir},
		Notes: noteManualSkills,
	}
	agents = target.Agents{
		Dir: agentsDir, Extension: ".toml", NameIn: agentNameIn, Render: renderAgent, BuiltIn: isBuiltInAgent,
	}
	variables = target.Variables{File: configFile, Key: []string{"shell_environment_policy", "set"}}
	hookFile  = target.Hooks{
		File: target.File{
			Path: target.Path{User: hooksName, Project: ".codex/" + hooksName}, Format: edit.JSON, Hint: dropsFile,
		},
		Commands:  target.Commands{Harness: "codex"},
		Events:    events,
		Unit:      time.Second,
		NoOp:      `{"type":"command","command":"true"}`,
		Translate: translateHook,
	}

	events = []string{
		"PreToolUse", "PermissionRequest", "PostToolUse", "PreCompact", "PostCompact", "SessionStart", "SessionEnd",
		"UserPromptSubmit", "SubagentStart", "SubagentStop", "Stop", "Interrupt",
	}
)

// Adapter describes the harness.
func Adapter() harness.Adapter {
	entries := hookwire.Entries(events)
	return harness.Adapter{
		Identity: harness.Identity{Name: "codex", Title: "Codex", Program: "codex", Variable: variable, Default: true},
		Dir:      userDir,
		Parts: target.Table{
			claim.Rules:  target.Rules{Files: []target.Path{rulesFile, overrideFile}, Install: installRules},
			claim.Skills: skills,
			claim.Agents: agents,
			claim.Hooks:  hookFile,
			claim.Guards: target.Guards{
				Hooks: hookFile, Entries: entries, Shell: "bash", ShellTool: "Bash", Env: hookEnv, Check: checkDotEnv,
			},
			claim.Env:      variables,
			claim.Timeouts: target.Custom{Install: installTimeouts, Places: configFile.Places},
			claim.MCP: target.Servers{
				File: configFile, Key: serversKey, Render: renderServer, Omissible: omissible,
			},
			claim.Permissions: target.CommandRules{
				// An allow rule would lift the sandbox.
				Dir: policyDir, Name: "playbook.rules", Decisions: []string{"deny", "ask"}, Render: renderPolicy,
			},
		}.Parts(),
		Finish:        finishHooks,
		Events:        events,
		Options:       []harness.Option{{Flag: trustFlag, Usage: trustUsage}},
		Dialect:       &harness.Dialect{Entries: entries, Decode: decode},
		Controls:      controls,
		Check:         check,
		CheckRepo:     checkRepo,
		ReadUserItems: userItems,
		OwnRules:      []harness.OwnRules{{Path: overrideName, Private: true}},
		Transcripts:   &harness.Transcripts{Dirs: transcriptDirs, NewReader: newTranscriptReader},
	}
}

func userDir(m machine.Machine) string { return m.Dir(variable, "~/.codex") }
