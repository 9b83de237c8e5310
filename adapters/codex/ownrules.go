package codex

import "playbook/internal/harness"

func ownRules() []harness.OwnRules {
	return []harness.OwnRules{{Path: "AGENTS.override.md", Private: true}}
}
