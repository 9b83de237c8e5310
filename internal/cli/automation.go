package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"playbook/adapters"
	"playbook/internal/automation"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/install"
	"playbook/internal/source"
)

const (
	defaultAutomation = "factory-sweep"
	projectUsage      = "the bb project's `ID` or name"
)

func init() { commands = append(commands, newAutomationCommand) }

func newAutomationCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "automation",
		Short:   "Have bb run a prompt from automations/ on a timer",
		GroupID: groupInstall,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newAutomationAddCommand(a), newAutomationListCommand(a), newAutomationRemoveCommand(a))
	return cmd
}

func (a *app) automations() *automation.Manager { return automation.New(a.machine, adapters.All()) }

func automationName(args []string) string { return cmp.Or(cmp.Or(args...), defaultAutomation) }

func newAutomationAddCommand(a *app) *cobra.Command {
	var want harness.Timer
	var force bool
	cmd := &cobra.Command{
		Use:   "add [NAME]",
		Short: "Add an automation to a project, or update it",
		Long: `Add automations/NAME.md (default: ` + defaultAutomation + `) from the installed rules repo, or else from the starter.
Adding it again brings its prompt up to date, and changes only the settings that you name.`,
		Example: `  playbook automation add --model sonnet
  playbook automation add factory-sweep --project shop --schedule '0 * * * *' --timezone Europe/Athens`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			found, err := a.findAutomation(automationName(args))
			if err != nil {
				return err
			}
			result, err := a.automations().Add(found, want, force)
			if err != nil {
				return err
			}
			return a.report(result, func(w io.Writer) {
				verb := map[string]string{"added": "Added", "updated": "Updated", "unchanged": "Up to date:"}[result.Action]
				fmt.Fprintln(w, oneLine(fmt.Sprintf("%s %s in project %s.", verb, result.Name, result.Project)))
				printTimers(w, result.Timer)
				if result.KeptPrompt {
					fmt.Fprintln(w, "Its prompt is kept, since you changed it in bb. --force replaces it.")
				}
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&want.Project, "project", "", projectUsage+" (default: the one around this folder)")
	flags.StringVar(&want.Model, "model", "", "the `MODEL` that runs it; needed the first time")
	flags.StringVar(&want.Provider, "provider", "", "the bb `PROVIDER` of that model (default: claude-code)")
	flags.StringVar(&want.Schedule, "schedule", "", "five `CRON` fields (default: the file's, else '"+automation.DefaultSchedule+"')")
	flags.StringVar(&want.Zone, "timezone", "", "the schedule's IANA time `ZONE` (default: this machine's)")
	flags.StringVar(&want.Permission, "permission-mode", "", "`MODE`: accept-edits, auto or full (default: auto)")
	flags.BoolVar(&force, "force", false, "replace a prompt that you changed in bb")
	return cmd
}

func (a *app) findAutomation(name string) (found content.Automation, err error) {
	var names []string
	starter, noProfile := string(source.Starter), install.NoProfile
	for _, from := range []*string{nil, &starter} {
		err := a.look(install.Request{From: from, Profile: &noProfile}, func(view *install.View) error {
			p, err := view.ComposeShared("")
			if err != nil {
				return err
			}
			all, flaws := p.Automations()
			for _, one := range all {
				if names = append(names, one.Name); one.Name == name {
					found = one
				}
			}
			if found.Name != "" {
				return nil
			}
			return cmp.Or(flaws...)
		})
		if err != nil || found.Name != "" {
			return found, err
		}
	}
	slices.Sort(names)
	return found, fault.New("there is no automation %q", name).Try("The automations are: %s.", strings.Join(slices.Compact(names), ", "))
}

func newAutomationListCommand(a *app) *cobra.Command {
	var project string
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List playbook's automations in bb",
		Example: "  playbook automation list\n  playbook automation list --project shop --json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			timers, err := a.automations().List(project)
			if err != nil {
				return err
			}
			return a.report(orEmpty(timers), func(w io.Writer) {
				if printTimers(w, timers...); timers == nil {
					fmt.Fprintln(w, "There is none. `playbook automation add --model MODEL` adds "+defaultAutomation+".")
				}
			})
		},
	}
	cmd.Flags().StringVar(&project, "project", "", projectUsage+" (default: all)")
	return cmd
}

func newAutomationRemoveCommand(a *app) *cobra.Command {
	var project string
	cmd := &cobra.Command{
		Use:     "remove [NAME]",
		Short:   "Remove an automation (default: " + defaultAutomation + ")",
		Example: "  playbook automation remove\n  playbook automation remove factory-sweep --project shop",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			removed, err := a.automations().Remove(automationName(args), project)
			if err != nil {
				return err
			}
			return a.report(orEmpty(removed), func(w io.Writer) {
				for _, timer := range removed {
					fmt.Fprintln(w, oneLine("Removed "+timer.Name+" from project "+timer.Project+"."))
				}
				if len(removed) == 0 {
					fmt.Fprintln(w, oneLine("There is no "+automationName(args)+" to remove."))
				}
			})
		},
	}
	cmd.Flags().StringVar(&project, "project", "", projectUsage+" (default: the only one that has it, else the one around this folder)")
	return cmd
}

func printTimers(out io.Writer, timers ...harness.Timer) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer w.Flush()
	for i, t := range timers {
		if i == 0 {
			fmt.Fprintln(w, "NAME\tPROJECT\tSCHEDULE\tMODEL\tPERMISSION\tSTATE")
		}
		state := cmp.Or(t.Problem, map[bool]string{true: "paused", false: "on"}[t.Paused])
		fmt.Fprintln(w, oneLine(strings.Join([]string{t.Name, t.Project, t.Schedule + " " + t.Zone, t.Provider + " " + t.Model, t.Permission, state}, "\t")))
	}
}
