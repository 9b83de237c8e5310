// Package opencode is the adapter for OpenCode.
package opencode

import (
	"path/filepath"

	"playbook/internal/harness"
	"playbook/internal/machine"
)

// variable moves the folder. OPENCODE_CONFIG_DIR only adds a second one.
const variable = "XDG_CONFIG_HOME"

// Adapter implements harness.Adapter.
type Adapter struct{}

// Identity implements harness.Adapter.
func (Adapter) Identity() harness.Identity {
	return harness.Identity{Name: "opencode", Title: "OpenCode", Program: "opencode", Variable: variable}
}

// Dir implements harness.Adapter.
func (Adapter) Dir(m machine.Machine) string {
	return filepath.Join(m.Dir(variable, "~/.config"), "opencode")
}

func toolbox() harness.Toolbox {
	return harness.Toolbox{
		"Bash": {"bash"}, "Read": {"read"}, "Write": {"write", "apply_patch"}, "Edit": {"edit", "apply_patch"}, "MultiEdit": {"edit", "apply_patch"},
		"Grep": {"grep"}, "Glob": {"glob"}, "WebFetch": {"webfetch"}, "WebSearch": {"websearch"},
		"Skill": {"skill"}, "TodoWrite": {"todowrite"}, "AskUserQuestion": {"question"}, "Agent": {"task"}, "Task": {"task"},
	}
}
