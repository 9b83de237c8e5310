package run

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// IsHookCall reports whether a command line is a harness's call of the guards.
func IsHookCall(args []string) bool {
	wantsHelp := slices.Contains(args, "--help") || slices.Contains(args, "-h")
	return len(args) > 0 && args[0] == "hook" && !wantsHelp
}

// Hook carries out `playbook hook ARGS` on this process's streams. It returns no error, because the exit status must be
// 0: harnesses read 2 as "block".
func Hook(args []string, adapters []harness.Adapter, controls func() []hooks.Controls) {
	var names []string
	for _, adapter := range adapters {
		if adapter.Dialect == nil {
			continue
		}
		if len(args) > 0 && args[0] == adapter.Name {
			restoreUserValues(adapter)
			r := openBeside(os.Args[0], hookMachine())
			r.controls = controls
			r.calledBy(adapter, entryOf(args))
			r.Serve(adapter.Dialect, os.Stdin, os.Stdout)
			return
		}
		names = append(names, adapter.Name)
	}
	fmt.Fprintln(os.Stderr, "playbook: hook needs the name of a harness, so no guard ran")
	fmt.Fprintf(os.Stderr, "hint: Use one of: %s.\n", strings.Join(names, ", "))
}

// hookMachine keeps the guards working in an environment that has no home folder.
func hookMachine() machine.Machine {
	m, err := machine.New(os.Getenv)
	if err != nil {
		m, _ = machine.New(overlaid(os.Getenv, map[string]string{"HOME": m.Abs("/nonexistent")}))
	}
	return m
}
