// Package guards lists the built-in guards.
package guards

import (
	"slices"

	"playbook/hooks"
	"playbook/hooks/feedback/injection"
)

// All returns every guard, in the order in which they run.
func All() []hooks.Guard {
	return slices.Concat(safety(), []hooks.Guard{injection.Guard()}, feedback())
}

// Names lists the guards' names, in the order of All.
func Names() []string {
	var names []string
	for _, guard := range All() {
		names = append(names, guard.Name)
	}
	return names
}
