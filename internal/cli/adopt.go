package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"playbook"
	"playbook/internal/adopt"
)

type adoptOptions struct {
	dir string
	ids []string
	ask bool // about each item, in place of ids
}

func newAdoptCommand(a *app) *cobra.Command {
	var o adoptOptions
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
			o.dir = cmp.Or(args...)
			o.ask = a.interactive() && !a.json && !cmd.Flags().Changed("apply")
			return a.runAdopt(o)
		},
	}
	cmd.Flags().StringSliceVar(&o.ids, "apply", nil, "add the items with these `IDS`, separated by commas")
	return cmd
}

func (a *app) runAdopt(o adoptOptions) error {
	project, err := adopt.Open(a.machine, o.dir)
	if err != nil {
		return err
	}
	report, err := project.Audit(a.adapters)
	if err != nil {
		return err
	}
	if o.ask {
		a.printAdoptAudit(a.out, report)
		o.ids = a.pickAdoptItems(report)
	}
	if err := project.Apply(&report, o.ids, os.DirFS(a.machine.Own.Current()), playbook.Starter()); err != nil {
		return err
	}
	return a.report(report, func(w io.Writer) {
		if !o.ask {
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
	for _, item := range report.Items {
		shade := green
		detail := ""
		switch item.State {
		case adopt.Offered:
			shade = cyan
			detail = item.Summary
		case adopt.Manual:
			shade = yellow
			detail = printable(item.Next)
		}
		state := a.paint(shade, fmt.Sprintf("%-8s", item.State))
		fmt.Fprintf(w, "  %s %-14s %s\n", state, item.ID, adoptSubject(item))
		if detail != "" {
			fmt.Fprintf(w, "%26s%s\n", "", detail)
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
	if added {
		return
	}
	text := "Nothing was changed."
	if len(offered) > 0 {
		text += " To add items, run this again with: --apply " + strings.Join(offered, ",")
	}
	fmt.Fprintln(w, text)
}
