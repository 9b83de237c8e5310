package opencode

import (
	"strings"

	"playbook/hooks"
)

// Controls implements harness.Dialect.
func (Adapter) Controls() hooks.Controls {
	return hooks.Controls{
		Generated: []string{"opencode/plugins/playbook-*.js", ".opencode/plugins/playbook-*.js"},
		Switches:  func(_, text string) int { return strings.Count(text, "OPENCODE_PURE") },
	}
}
