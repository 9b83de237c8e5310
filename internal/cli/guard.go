package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"playbook/adapters"
	"playbook/hooks"
	"playbook/hooks/run"
	"playbook/hooks/run/guards"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

func init() { commands = append(commands, newGuardCommand) }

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
		&cobra.Command{Use: "list", Short: "Show each guard, and why it is off if it is", Example: "  playbook guard list --json", Args: cobra.NoArgs, RunE: list},
		newGuardOffCommand(a), newGuardOnCommand(a), newGuardExplainCommand(a),
	)
	return cmd
}

// guards opens the runtime as this binary's hook calls would.
func (a *app) guards() *run.Runtime {
	dir := fsutil.Real(a.machine.Abs("."))
	m := run.WithUserValues(a.machine, dir, adapters.All())
	runtime := run.OpenBeside(os.Args[0], m, adapters.Controls)
	runtime.JoinProject(dir, true)
	for _, err := range []error{runtime.PolicyError, runtime.ProjectError} {
		if err != nil {
			a.reportError(err)
		}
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
			return a.switchGuards(names, func(r *run.Runtime, name string) error { return r.SwitchOff(name, time.Duration(span)) })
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
			return a.switchGuards(names, (*run.Runtime).SwitchOn)
		},
	}
}

func (a *app) switchGuards(args []string, flip func(*run.Runtime, string) error) error {
	known := guards.Names()
	names := run.SplitNames(strings.Join(args, ","))
	if len(names) == 0 {
		return fault.New("no guard named").Try("The guards are %s.", strings.Join(known, ", "))
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fault.New("no guard is called %q", name).Try("The nearest is %s. The guards are %s.", fault.Nearest(name, known), strings.Join(known, ", "))
		}
	}
	runtime := a.guards()
	for _, name := range names {
		if err := flip(runtime, name); err != nil {
			return err
		}
	}
	return a.reportGuards(slices.DeleteFunc(runtime.Statuses(), func(s run.Status) bool { return !slices.Contains(names, s.Name) }))
}

func (a *app) reportGuards(statuses []run.Status) error {
	return a.report(statuses, func(out io.Writer) {
		w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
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

type explanation struct {
	Decision hooks.Decision  `json:"decision"`
	Verdicts []hooks.Verdict `json:"verdicts"`
	Off      []run.Status    `json:"off,omitempty"`
}

func newGuardExplainCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "explain 'COMMAND'",
		Short:   "Show what the guards would say to a command here, without running it",
		Example: "  playbook guard explain 'git reset --hard'\n  playbook guard explain --json 'cat .env'",
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fault.New("explain takes one command").Try("Quote it: playbook guard explain 'git reset --hard'")
			}
			runtime := a.guards()
			verdicts, failures := runtime.Explain(args[0], a.machine.Abs("."))
			if len(failures) > 0 {
				return errors.Join(failures...)
			}
			result := explanation{
				Decision: run.Strongest(verdicts), Verdicts: append([]hooks.Verdict{}, verdicts...),
				Off: slices.DeleteFunc(runtime.Statuses(), func(s run.Status) bool { return s.On }),
			}
			return a.report(result, func(w io.Writer) { a.printExplanation(w, result) })
		},
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fault.From(err).Try("Quote the command: playbook guard explain 'git reset --hard'")
	})
	return cmd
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
		fmt.Fprintf(w, "%s: guard %s, rule %s\n  %s\n", a.paint(shade, verdict.Decision.String()), verdict.Guard, printable(verdict.Rule), printable(verdict.Message))
	}
	for _, status := range result.Off {
		fmt.Fprintf(w, "not asked: %s is off %s\n", status.Name, status.Why())
	}
}
