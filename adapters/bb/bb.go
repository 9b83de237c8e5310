// Package bb is the adapter for bb.
package bb

import (
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// Adapter implements harness.Adapter.
type Adapter struct{}

// Identity implements harness.Adapter.
func (Adapter) Identity() harness.Identity {
	return harness.Identity{Name: "bb", Title: "bb", Program: "bb", Default: true}
}

// Dir implements harness.Adapter.
func (Adapter) Dir(m machine.Machine) string { return m.Dir("BB_DATA_DIR", "~/.bb") }
