// Package adapters lists the supported harnesses.
package adapters

import (
	"playbook/adapters/bb"
	"playbook/adapters/claude"
	"playbook/adapters/codex"
	"playbook/adapters/gemini"
	"playbook/adapters/opencode"
	"playbook/adapters/sinapsis"
	"playbook/internal/harness"
)

// All returns every adapter, in the order of the output. One that may read another's rules file comes after it.
func All() []harness.Adapter {
	return []harness.Adapter{
		claude.Adapter{},
		codex.Adapter{},
		bb.Adapter{},
		gemini.Adapter{},
		opencode.Adapter{},
		sinapsis.Adapter{},
	}
}
