package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"playbook/internal/check/doctor"
	"playbook/internal/install"
	"playbook/internal/source"
)

func newStatusCommand(a *app) *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show what is installed, and what has drifted",
		GroupID: groupInspect,
		Long: `Show the source, commit, profile and harnesses of the install, and how the disk differs from it.
It does not fetch. The exit status is 0 whatever it shows; doctor is the check.`,
		Example: "  playbook status\n  playbook status --project --json",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return a.runStatus(&o) },
	}
	o.addScopeFlag(cmd)
	return cmd
}

func (a *app) runStatus(o *runOptions) error {
	p, err := a.installer(o.project)
	if err != nil {
		return err
	}
	status := doctor.ReadStatus(p)
	return a.report(status, func(w io.Writer) { a.printStatus(w, status, p) })
}

func (a *app) printStatus(w io.Writer, status *doctor.Status, p *install.Installer) {
	row := func(name, value string) { fmt.Fprintf(w, "%-10s %s\n", name, oneLine(value)) }
	if status.Installed {
		var titles []string
		for _, name := range status.Harnesses {
			titles = append(titles, a.titleOf(name))
		}
		row("source", a.machine.Tilde(status.Source.String()))
		if status.Source.Kind != source.Directory {
			row("commit", fmt.Sprintf("%.12s", status.Commit))
		}
		row("profile", cmp.Or(status.Profile, "none"))
		row("harnesses", strings.Join(titles, ", "))
	}
	for _, trouble := range status.Trouble {
		row("trouble", describeFinding(trouble, p.Show(trouble.File)))
	}
	const most = 10
	for _, drift := range status.Drift[:min(len(status.Drift), most)] {
		text := fmt.Sprintf("%-7s %s: %s", drift.State, p.Show(drift.Path), drift.Label)
		row("drift", strings.TrimSuffix(text, ": "))
	}
	if more := len(status.Drift) - most; more > 0 {
		row("drift", fmt.Sprintf("and %d more", more))
	}
	switch {
	case len(status.Trouble) > 0 || len(status.Drift) > 0:
		fmt.Fprintf(w, "\n%s gives the fix for each.\n", p.Command("doctor"))
	case status.Installed:
		row("drift", "none")
	default:
		elsewhere := doctor.OtherScope(p, a.machine.Abs("."))
		fmt.Fprintf(w, "Nothing is installed. Run %s.%s\n", p.Command("install"), elsewhere)
	}
}
