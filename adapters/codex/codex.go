// Package codex is the adapter for Codex.
package codex

import (
	"playbook/internal/harness"
	"playbook/internal/machine"
)

const variable = "CODEX_HOME"

// Adapter implements harness.Adapter.
type Adapter struct{}

// Identity implements harness.Adapter.
func (Adapter) Identity() harness.Identity {
	return harness.Identity{Name: "codex", Title: "Codex", Program: "codex", Variable: variable, Default: true}
}

// Dir implements harness.Adapter.
func (Adapter) Dir(m machine.Machine) string { return m.Dir(variable, "~/.codex") }
