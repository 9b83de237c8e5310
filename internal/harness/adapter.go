// Package harness is the contract between the pipeline and the adapters.
package harness

import "playbook/internal/machine"

// Adapter describes one harness. Further abilities are separate interfaces that it may also implement.
type Adapter interface {
	// Identity names the harness.
	Identity() Identity
	// Dir is the harness's user-level folder in this environment, whether or not it exists.
	Dir(machine.Machine) string
}

// Identity is how a harness is named and found.
type Identity struct {
	Name    string // on the command line and in playbook.toml
	Title   string // in output
	Program string // its binary on the PATH
	Default bool   // set up when no harness is found
}
