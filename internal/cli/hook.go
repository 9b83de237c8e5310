package cli

import (
	"github.com/spf13/cobra"

	"playbook/adapters"
	"playbook/hooks/run"
)

// newHookCommand is mostly for the help, since main hands a plain hook call straight to the runtime.
func newHookCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "hook HARNESS [--project | --plugin]",
		Short:   "Run the guards on one hook payload (harnesses call this)",
		GroupID: groupGuard,
		Long: `Read one hook payload on standard input, run the guards, and print the verdict as the harness expects it.
A pass prints nothing. The exit status is always 0.
--project and --plugin mark a project's entry and a plugin's. They do nothing where your own entry runs too.`,
		Example: `  echo '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"git push -f"}}' | playbook hook claude`,
		Run:     func(_ *cobra.Command, args []string) { run.Hook(args, a.adapters, adapters.Controls) },
	}
}
