package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"playbook/adapters"
	"playbook/hooks/run"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

func init() { commands = append(commands, newHookCommand) }

func newHookCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:     "hook HARNESS [--project | --plugin]",
		Short:   "Run the guards on one hook payload (harnesses call this)",
		GroupID: groupGuard,
		Long: `Read one hook payload on standard input, run the guards, and print the verdict as the harness expects it.
A pass prints nothing. The exit status is always 0.
--project and --plugin mark a project's entry and a plugin's. They do nothing where your own entry runs too.`,
		Example: `  echo '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"git push -f"}}' | playbook hook claude`,
		Run:     func(_ *cobra.Command, args []string) { ServeHook(args) },
	}
}

// IsHookCall reports whether a command line is a harness's call of the guards.
func IsHookCall(args []string) bool {
	return len(args) > 0 && args[0] == "hook" && !slices.Contains(args, "--help") && !slices.Contains(args, "-h")
}

// ServeHook never sets an exit status, because harnesses read 2 as "block".
func ServeHook(args []string) {
	var names []string
	for _, adapter := range adapters.All() {
		if adapter.Dialect == nil {
			continue
		}
		name := adapter.Name
		if len(args) > 0 && args[0] == name {
			restoreUserValues(adapter)
			runtime := run.OpenBeside(os.Args[0], hookMachine(), adapters.Controls)
			runtime.CalledBy(adapter, entryOf(args))
			runtime.Serve(adapter.Dialect, os.Stdin, os.Stdout)
			return
		}
		names = append(names, name)
	}
	fmt.Fprintf(os.Stderr, "playbook: hook needs the name of a harness, so no guard ran\nhint: Use one of: %s.\n", strings.Join(names, ", "))
}

func entryOf(args []string) run.Entry {
	switch {
	case slices.Contains(args, "--plugin"):
		return run.PluginEntry
	case slices.Contains(args, "--project"):
		return run.ProjectEntry
	}
	return run.UserEntry
}

// restoreUserValues takes a project's switches out of this process's environment, which git inherits too.
func restoreUserValues(adapter harness.Adapter) {
	m := hookMachine()
	for name, value := range run.UserValues(m, run.SessionDir(adapter, m), adapter) {
		os.Unsetenv(name)
		if value != "" {
			os.Setenv(name, value)
		}
	}
}

// hookMachine keeps the guards working in an environment that has no home folder.
func hookMachine() machine.Machine {
	m, err := machine.New(os.Getenv)
	if err != nil {
		m, _ = machine.New(func(name string) string {
			if name == "HOME" {
				return m.Abs("/nonexistent")
			}
			return os.Getenv(name)
		})
	}
	return m
}
