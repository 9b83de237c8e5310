// Package claude is the adapter for Claude Code.
package claude

import (
	"playbook/internal/harness"
	"playbook/internal/machine"
)

const variable = "CLAUDE_CONFIG_DIR"

// Adapter implements harness.Adapter.
type Adapter struct{}

// Identity implements harness.Adapter.
func (Adapter) Identity() harness.Identity {
	return harness.Identity{Name: "claude", Title: "Claude Code", Program: "claude", Variable: variable, Default: true}
}

// Dir implements harness.Adapter.
func (Adapter) Dir(m machine.Machine) string { return m.Dir(variable, "~/.claude") }
