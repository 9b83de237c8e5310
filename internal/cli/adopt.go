package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"playbook"
	"playbook/adapters"
	"playbook/internal/adopt"
)

func init() { commands = append(commands, newAdoptCommand) }

func newAdoptCommand(a *app) *cobra.Command {
	var ids []string
	cmd := &cobra.Command{
		Use:     "adopt [DIR]",
		GroupID: groupAuthor,
		Short:   "Audit a project, and add the rules, lint configs and check that you pick",
		Long: `Audit a project's stack, rules file, lint configs and check command.

On a terminal, adopt then asks about each missing item. Otherwise it adds only those
that --apply names. It overwrites nothing and installs no tool.
DIR defaults to the top of the current git repo.`,
		Example: `  playbook adopt
  playbook adopt --apply rules,ruff,check
  playbook adopt packages/web --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ask := a.interactive() && !a.json && !cmd.Flags().Changed("apply")
			return a.adopt(cmp.Or(args...), ids, ask)
		},
	}
	cmd.Flags().StringSliceVar(&ids, "apply", nil, "add the items with these `IDS`, separated by commas")
	return cmd
}

func (a *app) adopt(dir string, ids []string, ask bool) error {
	project, err := adopt.Open(a.machine, dir)
	if err != nil {
		return err
	}
	report, err := project.Audit(adapters.All())
	if err != nil {
		return err
	}
	if ask {
		a.printAdoptAudit(a.out, report)
		ids = a.pickAdoptItems(report)
	}
	if err := project.Apply(&report, ids, os.DirFS(a.machine.Own.Current()), playbook.Starter()); err != nil {
		return err
	}
	return a.report(report, func(w io.Writer) {
		if !ask {
			a.printAdoptAudit(w, report)
		}
		printAdoptOutcome(w, report)
	})
}

func (a *app) pickAdoptItems(report adopt.Report) (ids []string) {
	for _, item := range report.Items {
		if item.State == adopt.Offered && a.confirm(fmt.Sprintf("Add %s (%s)?", item.ID, adoptSubject(item))) {
			ids = append(ids, item.ID)
		}
	}
	return ids
}

func adoptSubject(item adopt.Item) string { return printable(cmp.Or(item.File, item.Command, "none")) }

func (a *app) printAdoptAudit(w io.Writer, report adopt.Report) {
	fmt.Fprint(w, a.paint(bold, printable(a.machine.Tilde(report.Dir))))
	for _, stack := range report.Stack {
		fmt.Fprint(w, "  ", stack)
	}
	fmt.Fprintln(w)
	colours := map[adopt.State]colour{adopt.Offered: cyan, adopt.Manual: yellow, adopt.Present: green, adopt.Added: green}
	for _, item := range report.Items {
		fmt.Fprintf(w, "  %s %-14s %s\n", a.paint(colours[item.State], fmt.Sprintf("%-8s", item.State)), item.ID, adoptSubject(item))
		switch item.State {
		case adopt.Offered:
			fmt.Fprintf(w, "%26s%s\n", "", item.Summary)
		case adopt.Manual:
			fmt.Fprintf(w, "%26s%s\n", "", printable(item.Next))
		}
	}
	for _, note := range report.Notes {
		fmt.Fprintln(w, "note:", printable(note))
	}
	fmt.Fprintln(w)
}

func printAdoptOutcome(w io.Writer, report adopt.Report) {
	var offered []string
	added := false
	for _, item := range report.Items {
		switch item.State {
		case adopt.Offered:
			offered = append(offered, item.ID)
		case adopt.Added:
			added = true
			fmt.Fprintln(w, strings.TrimSpace("Added "+item.ID+". "+item.Next))
		}
	}
	switch {
	case added:
	case len(offered) == 0:
		fmt.Fprintln(w, "Nothing was changed.")
	default:
		fmt.Fprintf(w, "Nothing was changed. To add items, run this again with: --apply %s\n", strings.Join(offered, ","))
	}
}
