// Package gemini is the adapter for Gemini CLI.
package gemini

import (
	"path/filepath"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// variable stands in for the home folder, so it also moves ~/.agents.
const variable = "GEMINI_CLI_HOME"

// Adapter describes the harness. It has no env, since a project's .env hides the user's file of variables,
// and no timeouts, since Gemini CLI's own also cut short work that is going well.
func Adapter() harness.Adapter {
	return harness.Adapter{
		Identity: harness.Identity{Name: "gemini", Title: "Gemini CLI", Program: "gemini", Variable: variable},
		Dir:      userDir,
		Parts: map[claim.Part]harness.Target{
			claim.Rules: {Install: installRules, Places: places},
			claim.Skills: {Install: func(s *harness.Setup) error {
				return s.NamedSkillsIn(skillsDir(s.Location), inFolder(s.Location, "skills"))
			}},
			claim.Agents:      {Install: installAgents},
			claim.Hooks:       {Install: func(s *harness.Setup) error { return hookFile(s.Location).InstallHooks(s) }},
			claim.Guards:      {Install: func(s *harness.Setup) error { return hookFile(s.Location).InstallGuards(s, guardEntries()) }},
			claim.MCP:         {Install: installServers},
			claim.Permissions: {Install: installPermissions},
		},
		Events:    content.Names(events()),
		Dialect:   &harness.Dialect{Entries: guardEntries(), Decode: decode},
		Controls:  controls,
		EnvFiles:  envFiles,
		Check:     check,
		CheckRepo: checkRepo,
		OwnRules:  ownRules(),
	}
}

func userDir(m machine.Machine) string { return filepath.Join(m.Dir(variable, "~"), ".gemini") }

func toolbox() harness.Toolbox {
	return harness.Toolbox{
		"Bash": {"run_shell_command"}, "Read": {"read_file"}, "Write": {"write_file"}, "Edit": {"replace"}, "MultiEdit": {"replace"},
		"Grep": {"grep_search"}, "Glob": {"glob", "list_directory"}, "WebFetch": {"web_fetch"}, "WebSearch": {"google_web_search"},
		"Skill": {"activate_skill"}, "TodoWrite": {"write_todos"}, "AskUserQuestion": {"ask_user"},
		"Agent": {spawnTool}, "Task": {spawnTool},
	}
}

const spawnTool = "invoke_agent"
