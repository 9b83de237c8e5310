package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"playbook/internal/automation"
	"playbook/internal/content"
	"playbook/internal/harness"
	"playbook/internal/install"
	"playbook/internal/source"
)

const defaultAutomation = "factory-sweep"

// automationOptions serve add, list and remove. The last two use only the timer's name and project.
type automationOptions struct {
	harness.Timer
	force bool
}

func (a *app) automations() *automation.Manager { return automation.New(a.machine, a.adapters) }

func automationName(args []string) string { return cmp.Or(cmp.Or(args...), defaultAutomation) }

func newAutomationCommand(a *app) *cobra.Command {
	title := a.automations().Title()
	cmd := &cobra.Command{
		Use:     "automation",
		Short:   "Have " + title + " run a prompt from automations/ on a timer",
		GroupID: groupInstall,
		Args:    cobra.NoArgs,
	}
	cmd.AddCommand(
		newAutomationAddCommand(a, title), newAutomationListCommand(a, title), newAutomationRemoveCommand(a, title),
	)
	return cmd
}

func (o *automationOptions) addProjectFlag(cmd *cobra.Command, title, byDefault string) {
	cmd.Flags().StringVar(&o.Project, "project", "", "the "+title+" project's `ID` or name (default: "+byDefault+")")
}

func newAutomationAddCommand(a *app, title string) *cobra.Command {
	var o automationOptions
	cmd := &cobra.Command{
		Use:   "add [NAME]",
		Short: "Add an automation to a project, or update it",
		Long: `Add automations/NAME.md (default: ` + defaultAutomation + `) from the installed rules repo, or else from the starter.
Adding it again brings its prompt up to date, and changes only the settings that you name.`,
		Example: `  playbook automation add --model sonnet
  playbook automation add factory-sweep --project shop --schedule '0 * * * *' --timezone Europe/Athens`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			o.Name = automationName(args)
			return a.runAutomationAdd(o)
		},
	}
	o.addProjectFlag(cmd, title, "the one around this folder")
	flags := cmd.Flags()
	flags.StringVar(&o.Model, "model", "", "the `MODEL` that runs it; needed the first time")
	flags.StringVar(&o.Provider, "provider", "", "the "+title+" `PROVIDER` of that model (default: claude-code)")
	flags.StringVar(&o.Schedule, "schedule", "",
		"five `CRON` fields (default: the file's, else '"+automation.DefaultSchedule+"')")
	flags.StringVar(&o.Zone, "timezone", "", "the schedule's IANA time `ZONE` (default: this machine's)")
	flags.StringVar(&o.Permission, "permission-mode", "", "`MODE`: accept-edits, auto or full (default: auto)")
	flags.BoolVar(&o.force, "force", false, "replace a prompt that you changed in "+title)
	return cmd
}

func (a *app) runAutomationAdd(o automationOptions) error {
	found, err := automation.Find(o.Name, a.automationRepo(nil), a.automationRepo(new(string(source.Starter))))
	if err != nil {
		return err
	}
	manager := a.automations()
	result, err := manager.Add(found, o.Timer, o.force)
	if err != nil {
		return err
	}
	verbs := map[automation.Action]string{
		automation.Added:     "Added",
		automation.Updated:   "Updated",
		automation.Unchanged: "Up to date:",
	}
	return a.report(result, func(w io.Writer) {
		fmt.Fprintln(w, oneLine(fmt.Sprintf("%s %s in project %s.", verbs[result.Action], result.Name, result.Project)))
		printTimers(w, result.Timer)
		if result.KeptPrompt {
			fmt.Fprintf(w, "Its prompt is kept, since you changed it in %s. --force replaces it.\n", manager.Title())
		}
	})
}

// automationRepo is the rules repo that from names, or with nil the installed one, without a profile or overlays.
func (a *app) automationRepo(from *string) automation.Repo {
	return func(use func(*content.Playbook) error) error {
		return a.openRepo(install.Request{From: from, Profile: new(install.NoProfile)}, func(view *install.View) error {
			p, err := view.ComposeShared("")
			if err != nil {
				return err
			}
			return use(p)
		})
	}
}

func newAutomationListCommand(a *app, title string) *cobra.Command {
	var o automationOptions
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List playbook's automations in " + title,
		Example: "  playbook automation list\n  playbook automation list --project shop --json",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return a.runAutomationList(o) },
	}
	o.addProjectFlag(cmd, title, "all")
	return cmd
}

func (a *app) runAutomationList(o automationOptions) error {
	timers, err := a.automations().List(o.Project)
	if err != nil {
		return err
	}
	return a.report(orEmpty(timers), func(w io.Writer) {
		if len(timers) == 0 {
			fmt.Fprintln(w, "There is none. `playbook automation add --model MODEL` adds "+defaultAutomation+".")
			return
		}
		printTimers(w, timers...)
	})
}

func newAutomationRemoveCommand(a *app, title string) *cobra.Command {
	var o automationOptions
	cmd := &cobra.Command{
		Use:     "remove [NAME]",
		Short:   "Remove an automation (default: " + defaultAutomation + ")",
		Example: "  playbook automation remove\n  playbook automation remove factory-sweep --project shop",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			o.Name = automationName(args)
			return a.runAutomationRemove(o)
		},
	}
	o.addProjectFlag(cmd, title, "the only one that has it, else the one around this folder")
	return cmd
}

func (a *app) runAutomationRemove(o automationOptions) error {
	removed, err := a.automations().Remove(o.Name, o.Project)
	if err != nil {
		return err
	}
	return a.report(orEmpty(removed), func(w io.Writer) {
		for _, timer := range removed {
			fmt.Fprintln(w, oneLine("Removed "+timer.Name+" from project "+timer.Project+"."))
		}
		if len(removed) == 0 {
			fmt.Fprintln(w, oneLine("There is no "+o.Name+" to remove."))
		}
	})
}

func printTimers(out io.Writer, timers ...harness.Timer) {
	w := newTable(out)
	defer w.Flush()
	fmt.Fprintln(w, "NAME\tPROJECT\tSCHEDULE\tMODEL\tPERMISSION\tSTATE")
	for _, t := range timers {
		state := "on"
		if t.Paused {
			state = "paused"
		}
		cells := []string{
			t.Name, t.Project, t.Schedule + " " + t.Zone, t.Provider + " " + t.Model, t.Permission,
			cmp.Or(t.Problem, state),
		}
		fmt.Fprintln(w, oneLine(strings.Join(cells, "\t")))
	}
}
