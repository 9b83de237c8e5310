// Package claude is the adapter for Claude Code.
package claude

import (
	"playbook/internal/harness"
	"playbook/internal/machine"
)

const (
	variable        = "CLAUDE_CONFIG_DIR"
	projectVariable = "CLAUDE_PROJECT_DIR"
)

// Adapter implements harness.Adapter.
type Adapter struct{}

// Identity implements harness.Adapter.
func (Adapter) Identity() harness.Identity {
	return harness.Identity{Name: "claude", Title: "Claude Code", Program: "claude", Variable: variable, ProjectVariable: projectVariable, Default: true}
}

// Dir implements harness.Adapter.
func (Adapter) Dir(m machine.Machine) string { return m.Dir(variable, "~/.claude") }
