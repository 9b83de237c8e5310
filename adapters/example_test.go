package adapters_test

// This file is a whole adapter for Acme, an invented harness that takes Claude Code's files and payloads in a folder
// of its own. docs/adapters.md walks through it.

import (
	"slices"
	"strings"
	"time"

	"playbook/adapters/internal/hookwire"
	"playbook/adapters/internal/target"
	"playbook/hooks"
	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

const variable = "ACME_HOME"

var (
	rulesFile    = target.Path{User: "ACME.md", Project: "ACME.md"}
	skillsDir    = target.Path{User: "skills", Project: ".acme/skills"}
	agentsDir    = target.Path{User: "agents", Project: ".acme/agents"}
	settingsFile = target.File{
		Path:   target.Path{User: "settings.json", Project: ".acme/settings.json"},
		Format: edit.JSON,
		Hint:   "Acme ignores the whole file if it cannot read it.",
	}

	events   = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"}
	hookFile = target.Hooks{
		File:     settingsFile,
		Commands: target.Commands{Harness: "acme", ProjectTop: "$ACME_PROJECT_DIR"},
		Events:   events,
		Unit:     time.Second,
	}
)

func acme() harness.Adapter {
	entries := hookwire.Entries(events)
	return harness.Adapter{
		Identity: harness.Identity{Name: "acme", Title: "Acme", Program: "acme", Variable: variable},
		Dir:      func(m machine.Machine) string { return m.Dir(variable, "~/.acme") },
		Parts: target.Table{
			claim.Rules:  target.Rules{Files: []target.Path{rulesFile}},
			claim.Skills: target.Skills{Dir: skillsDir, Needs: target.AnyFrontmatter},
			claim.Agents: target.Agents{Dir: agentsDir, Extension: ".md"},
			claim.Hooks:  hookFile,
			claim.Guards: target.Guards{Hooks: hookFile, Entries: entries, Shell: "sh", ShellTool: "Bash"},
			claim.Env:    target.Variables{File: settingsFile, Key: []string{"env"}},
			claim.MCP: target.Servers{
				File: settingsFile, Key: "mcpServers",
				Render: target.ClaudeServer("stdio"), Omissible: target.LocalType,
			},
			claim.Permissions: target.PermissionLists{File: settingsFile},
		}.Parts(),
		Events:   events,
		Dialect:  &harness.Dialect{Entries: entries, Decode: decode},
		Controls: controls,
		Check:    check,
		OwnRules: []harness.OwnRules{{Path: rulesFile.Project, Import: "@AGENTS.md"}},
	}
}

func decode(payload []byte, m machine.Machine) (hooks.Event, harness.Reply, error) {
	var p hookwire.ClaudePayload
	if err := hookwire.Decode(payload, &p); err != nil {
		return hooks.Event{}, nil, err
	}
	event := p.Describe(payload, m)
	if event.Moment == 0 {
		return event, nil, nil
	}
	event.CanAsk = true
	return event, p.Reply, nil
}

func controls() hooks.Controls {
	return hooks.Controls{
		Settings: []string{"settings.json"},
		Switches: func(_, text string) int { return strings.Count(text, `"noHooks":true`) },
		Programs: "acme",
		TurnsOff: func(args []string) bool { return slices.Contains(args, "--no-hooks") },
	}
}

// check adds to the rows' checks, which cover the skills and subagents and call the guards.
func check(in *harness.Inspection) {
	for _, scope := range in.Scopes() {
		settingsFile.Check(in, scope)
		var noHooks bool
		target.Decode(settingsFile.At(scope), &noHooks, "noHooks")
		if noHooks {
			failure := fault.New("noHooks turns off every hook").In(settingsFile.Path.At(scope))
			in.Report(in.HookLevel(), "hooks-off", failure.Try("Remove the key."))
		}
	}
}
