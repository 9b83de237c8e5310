// Package gemini is the adapter for Gemini CLI.
package gemini

import (
	"path/filepath"

	"playbook/internal/harness"
	"playbook/internal/machine"
)

// variable stands in for the home folder, so it also moves ~/.agents.
const variable = "GEMINI_CLI_HOME"

// Adapter implements harness.Adapter.
type Adapter struct{}

// Identity implements harness.Adapter.
func (Adapter) Identity() harness.Identity {
	return harness.Identity{Name: "gemini", Title: "Gemini CLI", Program: "gemini", Variable: variable}
}

// Dir implements harness.Adapter.
func (Adapter) Dir(m machine.Machine) string { return filepath.Join(m.Dir(variable, "~"), ".gemini") }

func toolbox() harness.Toolbox {
	return harness.Toolbox{
		"Bash": {"run_shell_command"}, "Read": {"read_file"}, "Write": {"write_file"}, "Edit": {"replace"}, "MultiEdit": {"replace"},
		"Grep": {"grep_search"}, "Glob": {"glob", "list_directory"}, "WebFetch": {"web_fetch"}, "WebSearch": {"google_web_search"},
		"Skill": {"activate_skill"}, "TodoWrite": {"write_todos"}, "AskUserQuestion": {"ask_user"},
		"Agent": {spawnTool}, "Task": {spawnTool},
	}
}

const spawnTool = "invoke_agent"
