// Command playbook installs one repo of rules, skills and hooks into coding agents.
package main

import "os"

func main() {
	os.Exit(run(os.Args[1:]))
}
