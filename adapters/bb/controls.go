package bb

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks"
)

// envFile holds the variables that bb gives every thread: API keys, and any switch of the guards.
const envFile = "env.json"

func controls() hooks.Controls {
	return hooks.Controls{
		Settings:     []string{envFile},
		Programs:     "bb bb-app",
		TurnsOff:     setsSwitch,
		HoldsSecrets: isEnvFile,
	}
}

// setsSwitch recognises `bb-app env set NAME VALUE`.
func setsSwitch(args []string) bool {
	set := slices.Index(args, "set")
	if set < 1 || args[set-1] != "env" {
		return false
	}
	return slices.ContainsFunc(args[set:], func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return hooks.IsSwitch(name)
	})
}

func isEnvFile(call *hooks.Call, path string) bool {
	if filepath.Base(path) != envFile {
		return false
	}
	return filepath.Base(filepath.Dir(path)) == ".bb" || path == filepath.Join(call.Getenv(variable), envFile)
}
