// Package adapters lists the supported harnesses.
package adapters

import (
	"playbook/adapters/bb"
	"playbook/adapters/claude"
	"playbook/adapters/codex"
	"playbook/adapters/sinapsis"
	"playbook/internal/harness"
)

// All returns every adapter, in the order of the output.
func All() []harness.Adapter {
	return []harness.Adapter{
		claude.Adapter{},
		codex.Adapter{},
		bb.Adapter{},
		sinapsis.Adapter{},
	}
}
