package opencode

import (
	"slices"
	"strings"

	"playbook/hooks"
)

func controls() hooks.Controls {
	return hooks.Controls{
		Generated: []string{"opencode/plugins/playbook-*.js", ".opencode/plugins/playbook-*.js"},
		Switches:  func(_, text string) int { return strings.Count(text, "OPENCODE_PURE") },
		Programs:  "opencode opencode-ai",
		OffWith:   []string{"OPENCODE_PURE"},
		TurnsOff:  func(args []string) bool { return slices.Contains(args, "--pure") },
	}
}
