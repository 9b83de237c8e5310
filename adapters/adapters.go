// Package adapters lists the supported harnesses.
package adapters

import (
	"playbook/adapters/bb"
	"playbook/adapters/claude"
	"playbook/adapters/codex"
	"playbook/adapters/cursor"
	"playbook/adapters/gemini"
	"playbook/adapters/opencode"
	"playbook/adapters/sinapsis"
	"playbook/hooks"
	"playbook/internal/harness"
)

// All returns every adapter, in the order of the output. One that may read another's rules file comes after it.
func All() []harness.Adapter {
	return []harness.Adapter{
		claudeAndCursor(),
		codex.Adapter(),
		bb.Adapter(),
		gemini.Adapter(),
		opencode.Adapter(),
		sinapsis.Adapter(),
	}
}

// claudeAndCursor lets the entries that are installed for Claude Code answer Cursor too, which runs them.
func claudeAndCursor() harness.Adapter {
	adapter := claude.Adapter()
	adapter.Dialect = cursor.Beside(adapter.Dialect)
	return adapter
}

// Controls gathers the ways in which the guards could be switched off.
func Controls() (all []hooks.Controls) {
	for _, adapter := range All() {
		if adapter.Controls != nil {
			all = append(all, adapter.Controls())
		}
	}
	return all
}
