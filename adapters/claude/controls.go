package claude

import (
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
	"playbook/internal/content"
)

func controls() hooks.Controls {
	return hooks.Controls{
		Settings: []string{"settings.json", "settings.local.json"},
		Switches: func(_, text string) int {
			return strings.Count(text, `disableAllHooks":true`) + strings.Count(text, "disableAllHooks=true") + strings.Count(text, "CLAUDE_CODE_SHELL_PREFIX")
		},
		Programs: "claude claude-code",
		OffWith:  []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SHELL_PREFIX"},
		TurnsOff: skipsHooks,
	}
}

func skipsHooks(args []string) bool {
	flags := shell.ParseFlags(shell.Words(args...), "--settings --setting-sources")
	skipsUser := flags.Has("--setting-sources") && !strings.Contains(flags.Value("--setting-sources"), "user")
	given := settings{top: as[object]([]byte(flags.Value("--settings")))}
	setsSwitch := slices.ContainsFunc(content.Names(given.env()), hooks.IsSwitch)
	return flags.Has("--bare --safe-mode") || skipsUser || setsSwitch || as[bool](given.top["disableAllHooks"])
}
