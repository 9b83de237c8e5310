// Command playbook installs one repo of rules, skills and hooks into coding agents.
package main

import "os"

func main() {
	args := os.Args[1:]
	// Every tool call of an agent comes this way, so it does not pay for setting up cobra.
	if isHookCall(args) {
		serveHook(args[1:])
		return
	}
	os.Exit(run(args))
}
