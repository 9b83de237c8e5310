package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"playbook/internal/backup"
	"playbook/internal/fsutil"
	"playbook/internal/install"
)

func newBackupsCommand(a *app) *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:     "backups",
		Short:   "List the backups of your files",
		GroupID: groupInspect,
		Long: `List the backups, oldest first. Each holds your files as they were before one run changed them.
The first and the 20 latest are kept, also after uninstall. Timestamps are in UTC.`,
		Example: `  playbook backups
  playbook backups --project --json`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			p, err := a.installer(o.project)
			if err != nil {
				return err
			}
			return a.listBackups(p)
		},
	}
	o.addScopeFlag(cmd)
	return cmd
}

// pathsOf is an empty report of a run, for its way of spelling paths and changes.
func pathsOf(p *install.Installer) runReport {
	return runReport{installer: p, realHome: fsutil.Real(p.Machine.Home)}
}

func (a *app) listBackups(p *install.Installer) error {
	backups := backup.List(p.Scope)
	return a.report(map[string][]backup.Summary{"backups": backups}, func(w io.Writer) {
		if len(backups) == 0 {
			fmt.Fprintln(w, "There are no backups.")
		}
		show := pathsOf(p).show
		for _, summary := range backups {
			a.printBackup(w, summary, show)
		}
	})
}

func (a *app) printBackup(w io.Writer, b backup.Summary, show func(path string) string) {
	if b.Problem != "" {
		fmt.Fprintf(w, "%s  cannot be restored: %s\n", a.paint(red, b.Timestamp), oneLine(b.Problem))
		return
	}
	fmt.Fprintf(w, "%s  before %s\n", a.paint(bold, b.Timestamp), oneLine(b.Command))
	for _, path := range b.Saved {
		fmt.Fprintln(w, " ", show(path))
	}

	const mostNamed = 3
	var created []string
	for _, path := range b.Created[:min(len(b.Created), mostNamed)] {
		created = append(created, show(path))
	}
	if len(b.Created) > mostNamed {
		created = append(created, fmt.Sprintf("and %d more", len(b.Created)-mostNamed))
	}
	if created != nil {
		fmt.Fprintln(w, "  not there yet:", strings.Join(created, ", "))
	}
}
