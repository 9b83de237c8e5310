// Command playbook installs one repo of rules, skills and hooks into coding agents.
package main

import (
	"os"

	"playbook/adapters"
	"playbook/hooks/run"
	"playbook/internal/cli"
)

// release is set by the linker in a packaged build.
var release string

func main() {
	args := os.Args[1:]
	// Every tool call of an agent comes this way, so it does not pay for setting up the commands.
	if run.IsHookCall(args) {
		run.Hook(args[1:], adapters.All(), adapters.Controls)
		return
	}
	os.Exit(cli.Run(release, args))
}
