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
		Switches: countSwitches,
		Programs: "claude claude-code",
		OffWith:  []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE", shellPrefixVariable},
		TurnsOff: skipsHooks,
	}
}

// shellPrefixVariable names a program that runs in place of every hook.
const shellPrefixVariable = "CLAUDE_CODE_SHELL_PREFIX"

func countSwitches(_, text string) (count int) {
	for _, setting := range []string{`disableAllHooks":true`, "disableAllHooks=true", shellPrefixVariable} {
		count += strings.Count(text, setting)
	}
	return count
}

func skipsHooks(args []string) bool {
	flags := shell.ParseFlags(shell.Words(args...), "--settings --setting-sources")
	skipsUser := flags.Has("--setting-sources") && !strings.Contains(flags.Value("--setting-sources"), "user")
	given := settings{top: as[object]([]byte(flags.Value("--settings")))}
	setsSwitch := slices.ContainsFunc(content.Names(given.env()), hooks.IsSwitch)
	givenOff := setsSwitch || as[bool](given.top["disableAllHooks"])
	return flags.Has("--bare --safe-mode") || skipsUser || givenOff
}
