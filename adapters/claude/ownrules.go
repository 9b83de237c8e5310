package claude

import "playbook/internal/harness"

func ownRules() []harness.OwnRules {
	return []harness.OwnRules{
		{Path: "CLAUDE.md", Import: "@AGENTS.md"},
		{Path: ".claude/CLAUDE.md", Import: "@../AGENTS.md"},
		{Path: "CLAUDE.local.md", Import: "@AGENTS.md", Private: true},
	}
}
