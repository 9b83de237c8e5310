package codex

import (
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
)

func controls() hooks.Controls {
	return hooks.Controls{
		Settings: []string{"hooks.json", "config.toml"},
		Consents: []string{"--" + trustFlag},
		Switches: func(name, text string) int {
			if name != "config.toml" {
				return 0
			}
			return countSwitches(text)
		},
		Programs: "codex",
		TurnsOff: disablesHooks,
	}
}

// countSwitches counts the settings that turn off the hooks feature or one hook, in TOML without its blanks.
func countSwitches(text string) int {
	count := strings.Count(text, "hooks=false")
	for _, rest := range strings.Split(text, "hooks.state.")[1:] {
		table, _, _ := strings.Cut(rest, "[")
		count += strings.Count(table, "enabled=false")
	}
	return count
}

func disablesHooks(args []string) bool {
	flags := shell.ParseFlags(shell.Words(args...), "-c --config --enable --disable -m --model -p --profile -C --cd")
	features := flags.Values("--disable")
	if flags.Operand(0) == "features" && flags.Operand(1) == "disable" {
		features = append(features, flags.From(2)...)
	}
	isHooks := func(feature shell.Word) bool { return shell.Among(feature.Text, "hooks codex_hooks") }
	overrides := strings.ReplaceAll(strings.Join(shell.Texts(flags.Values("-c --config")), "["), " ", "")
	// The user's config.toml holds the trust without which no hook runs.
	return slices.ContainsFunc(features, isHooks) || countSwitches(overrides) > 0 || flags.Has("--ignore-user-config")
}
