// Package guards lists the built-in guards.
package guards

import "playbook/hooks"

// All returns every guard, in the order in which they run.
func All() []hooks.Guard { return append(safety(), feedback()...) }
