package cli

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"playbook/adapters"
	"playbook/hooks"
	"playbook/hooks/run"
	"playbook/hooks/run/guards"
	"playbook/internal/fault"
)

func newGuardCommand(a *app) *cobra.Command {
	list := func(*cobra.Command, []string) error { return a.reportGuards(a.guards().Statuses()) }
	cmd := &cobra.Command{
		Use:     "guard",
		Short:   "List the guards, switch them off and on, or try a command on them",
		GroupID: groupGuard,
		Example: "  playbook guard list\n  playbook guard off git --for 15m\n  playbook guard explain 'git push -f'",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fault.New("guard has no command %q", args[0]).Try("Use list, off, on or explain.")
			}
			return nil
		},
		RunE: list,
	}
	cmd.AddCommand(
		&cobra.Command{
			Use:     "list",
			Short:   "Show each guard, and why it is off if it is",
			Example: "  playbook guard list --json",
			Args:    cobra.NoArgs,
			RunE:    list,
		},
		newGuardOffCommand(a), newGuardOnCommand(a), newGuardExplainCommand(a),
	)
	return cmd
}

// guards opens the runtime, and warns of a policy that it cannot use.
func (a *app) guards() *run.Runtime {
	runtime := run.OpenHere(a.machine, a.adapters, adapters.Controls)
	for _, err := range runtime.PolicyErrors() {
		a.reportError(err)
	}
	return runtime
}

func newGuardOffCommand(a *app) *cobra.Command {
	var span spanFlag
	cmd := &cobra.Command{
		Use:       "off NAME...",
		Short:     "Switch guards off, also in sessions that are running",
		Example:   "  playbook guard off git --for 15m\n  playbook guard off file-size lint",
		ValidArgs: guards.Names(),
		RunE: func(_ *cobra.Command, names []string) error {
			return a.runGuardSwitch(names, func(runtime *run.Runtime, name string) error {
				return runtime.SwitchOff(name, time.Duration(span))
			})
		},
	}
	cmd.Flags().Var(&span, "for", "switch back on after this long, such as 15m (default: stay off)")
	return cmd
}

func newGuardOnCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:       "on [NAME...]",
		Short:     "Undo guard off, for the named guards or for all",
		Example:   "  playbook guard on git\n  playbook guard on",
		ValidArgs: guards.Names(),
		RunE: func(_ *cobra.Command, names []string) error {
			if len(names) == 0 {
				names = guards.Names()
			}
			return a.runGuardSwitch(names, (*run.Runtime).SwitchOn)
		},
	}
}

func (a *app) runGuardSwitch(args []string, flip func(*run.Runtime, string) error) error {
	names, err := run.NamedGuards(args)
	if err != nil {
		return err
	}
	runtime := a.guards()
	for _, name := range names {
		if err := flip(runtime, name); err != nil {
			return err
		}
	}
	unnamed := func(status run.Status) bool { return !slices.Contains(names, status.Name) }
	return a.reportGuards(slices.DeleteFunc(runtime.Statuses(), unnamed))
}

func (a *app) reportGuards(statuses []run.Status) error {
	return a.report(statuses, func(out io.Writer) {
		w := newTable(out)
		defer w.Flush()
		for _, status := range statuses {
			if status.On {
				fmt.Fprintf(w, "%s\t%s\t%s\n", status.Name, a.paint(green, "on"), status.Summary)
			} else {
				fmt.Fprintf(w, "%s\t%s\t%s\n", status.Name, a.paint(red, "off"), status.Why())
			}
		}
	})
}

// explanation is the result of guard explain.
type explanation struct {
	Decision hooks.Decision  `json:"decision"`
	Verdicts []hooks.Verdict `json:"verdicts"`
	Off      []run.Status    `json:"off,omitempty"`
}

func newGuardExplainCommand(a *app) *cobra.Command {
	const example = "playbook guard explain 'git reset --hard'"
	cmd := &cobra.Command{
		Use:     "explain 'COMMAND'",
		Short:   "Show what the guards would say to a command here, without running it",
		Example: "  " + example + "\n  playbook guard explain --json 'cat .env'",
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fault.New("explain takes one command").Try("Quote it: %s", example)
			}
			return a.runGuardExplain(args[0])
		},
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fault.From(err).Try("Quote the command: %s", example)
	})
	return cmd
}

func (a *app) runGuardExplain(command string) error {
	runtime := a.guards()
	verdicts, err := runtime.Explain(command, a.machine.Abs("."))
	if err != nil {
		return err
	}
	result := explanation{Decision: run.Strongest(verdicts), Verdicts: orEmpty(verdicts), Off: runtime.GuardsOff()}
	return a.report(result, func(w io.Writer) { a.printExplanation(w, result) })
}

func (a *app) printExplanation(w io.Writer, result explanation) {
	if len(result.Verdicts) == 0 {
		fmt.Fprintln(w, a.paint(green, "pass"))
	}
	for _, verdict := range result.Verdicts {
		shade := yellow
		if verdict.Decision == hooks.Deny {
			shade = red
		}
		decision := a.paint(shade, verdict.Decision.String())
		fmt.Fprintf(w, "%s: guard %s, rule %s\n", decision, verdict.Guard, printable(verdict.Rule))
		fmt.Fprintf(w, "  %s\n", printable(verdict.Message))
	}
	for _, status := range result.Off {
		fmt.Fprintf(w, "not asked: %s is off %s\n", status.Name, status.Why())
	}
}
