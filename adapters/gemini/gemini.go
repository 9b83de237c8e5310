// Package gemini is the adapter for Gemini CLI.
package gemini

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"playbook/adapters/internal/hookwire"
	"playbook/adapters/internal/target"
	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

const (
	// variable stands in for the home folder, so it also moves ~/.agents.
	variable  = "GEMINI_CLI_HOME"
	rulesName = "GEMINI.md"
	shellTool = "run_shell_command"
	spawnTool = "invoke_agent"
)

var (
	rulesFile    = target.Path{User: rulesName, Project: rulesName}
	skillsDir    = target.Path{User: "../.agents/skills", Project: ".agents/skills"}
	ownSkillsDir = target.Path{User: "skills", Project: ".gemini/skills"}
	agentsDir    = target.Path{User: "agents", Project: ".gemini/agents"}
	settingsFile = target.File{
		Path:   target.Path{User: "settings.json", Project: ".gemini/settings.json"},
		Format: edit.JSONC,
		Hint:   "Gemini CLI does not start if it cannot read this file.",
	}

	hookFile = target.Hooks{
		File:      settingsFile,
		Commands:  target.Commands{Harness: "gemini", Wrap: wrap},
		Events:    events,
		Unit:      time.Millisecond,
		Translate: translateHook,
	}
	policy = target.CommandRules{
		Dir:  target.Path{User: "policies", Project: ".gemini/policies"},
		Name: "playbook.toml", Decisions: []string{"deny", "ask"}, Render: renderPolicy,
	}

	events = []string{
		"Notification", "PostToolUse", "PreCompact", "PreToolUse", "SessionEnd", "SessionStart", "Stop",
		"UserPromptSubmit",
	}
)

// Adapter describes the harness. It has no env, since a project's .env hides the user's file of variables,
// and no timeouts, since Gemini CLI's own also cut short work that is going well.
func Adapter() harness.Adapter {
	entries := hookwire.Entries(events)
	for i := range entries {
		entries[i].Event = ownEvent(entries[i].Event)
	}
	return harness.Adapter{
		Identity: harness.Identity{Name: "gemini", Title: "Gemini CLI", Program: "gemini", Variable: variable},
		Dir:      userDir,
		Parts: target.Table{
			claim.Rules: target.Rules{
				Files: []target.Path{rulesFile}, Settings: settingsFile,
				Install: target.ByScope{User: installUserRules, Project: installProjectRules}.Install,
			},
			claim.Skills: target.Skills{
				Dir: skillsDir, Needs: target.NameInFrontmatter, Rivals: []target.Path{ownSkillsDir},
				Check: checkSkills,
			},
			claim.Agents: target.Agents{
				Dir: agentsDir, Extension: ".md", Render: renderAgent, BuiltIn: isBuiltIn,
				Notes: noteApproval, Check: checkAgents,
			},
			claim.Hooks: hookFile,
			claim.Guards: target.Guards{
				Hooks: hookFile, Entries: entries, Shell: "bash", ShellTool: shellTool, Check: checkEnvFiles,
			},
			claim.MCP: target.Servers{
				File: settingsFile, Key: "mcpServers", Render: target.ClaudeServer(""), Omissible: target.LocalType,
				Notes: noteDollars,
			},
			claim.Permissions: target.Custom{
				Install: target.ByScope{User: policy.Install, Project: skipPermissions}.Install,
				Places:  policy.Dir.AsFolder,
			},
		}.Parts(),
		Events:    events,
		Dialect:   &harness.Dialect{Entries: entries, Decode: decode},
		Controls:  controls,
		EnvFiles:  envFiles,
		Check:     check,
		CheckRepo: checkRepo,
		OwnRules:  []harness.OwnRules{{Path: rulesName, Import: "@AGENTS.md", Unless: settingsFile.Path.Project}},
	}
}

func userDir(m machine.Machine) string { return filepath.Join(m.Dir(variable, "~"), ".gemini") }

func toolbox() target.Toolbox {
	return target.Toolbox{
		"Bash": {shellTool}, "Read": {"read_file"}, "Grep": {"grep_search"}, "Glob": {"glob", "list_directory"},
		"Write": {"write_file"}, "Edit": {"replace"}, "MultiEdit": {"replace"},
		"WebFetch": {"web_fetch"}, "WebSearch": {"google_web_search"},
		"Skill": {"activate_skill"}, "TodoWrite": {"write_todos"}, "AskUserQuestion": {"ask_user"},
		"Agent": {spawnTool}, "Task": {spawnTool},
	}
}

// mcpName respells mcp__SERVER__TOOL, also inside a regular expression.
func mcpName(name string) string { return strings.ReplaceAll(name, "__", "_") }

// noteDollars names the servers with a $ that is meant as text.
func noteDollars(s *harness.Setup) {
	for _, name := range s.ServerNames() {
		server := s.Playbook.MCP[name]
		_, fixed := server.Variables()
		if strings.Contains(fmt.Sprint(server.Command, server.Args, server.URL, fixed), "$") {
			s.Inform("MCP server %s: Gemini CLI reads a $ in its settings as the start of a variable", name)
		}
	}
}
