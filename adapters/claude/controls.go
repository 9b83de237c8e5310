package claude

import (
	"strings"

	"playbook/hooks"
)

// Controls implements harness.Dialect.
func (Adapter) Controls() hooks.Controls {
	return hooks.Controls{
		Settings: []string{"settings.json", "settings.local.json"},
		Switches: func(_, text string) int {
			return strings.Count(text, `disableAllHooks":true`) + strings.Count(text, "disableAllHooks=true") + strings.Count(text, "CLAUDE_CODE_SHELL_PREFIX")
		},
	}
}
