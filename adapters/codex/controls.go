package codex

import (
	"strings"

	"playbook/hooks"
)

// Controls implements harness.Dialect.
func (Adapter) Controls() hooks.Controls {
	return hooks.Controls{
		Settings: []string{"hooks.json", "config.toml"},
		Consents: []string{"--" + trustFlag},
		Switches: func(name, text string) int {
			if name != "config.toml" {
				return 0
			}
			return strings.Count(text, "hooks=false")
		},
	}
}
