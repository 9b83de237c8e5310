package codex

import "playbook/internal/harness"

// OwnRules implements harness.OwnRulesReader.
func (Adapter) OwnRules() []harness.OwnRules {
	return []harness.OwnRules{{Path: "AGENTS.override.md", Private: true}}
}
