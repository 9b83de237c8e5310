package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/install"
)

func init() { commands = append(commands, newBackupsCommand) }

// backupEntry is one line of the list.
type backupEntry struct {
	Timestamp string    `json:"timestamp"`
	Time      time.Time `json:"time,omitzero"`
	Command   string    `json:"command,omitempty"` // the run that it was made before
	Dir       string    `json:"dir"`
	Saved     []string  `json:"saved"`
	Created   []string  `json:"created"`
	Problem   string    `json:"problem,omitempty"`
}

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
			p, err := a.pipeline(o.project)
			if err != nil {
				return err
			}
			return a.listBackups(p)
		},
	}
	o.addScopeFlag(cmd)
	return cmd
}

// pathsOf spells paths as a run's report does.
func pathsOf(p *install.Pipeline) runReport {
	return runReport{pipeline: p, realHome: fsutil.Real(p.Machine.Home)}
}

func (a *app) listBackups(p *install.Pipeline) error {
	entries := []backupEntry{}
	for _, name := range p.BackupNames() {
		backup, err := p.ReadBackup(name)
		entry := backupEntry{Timestamp: name, Dir: backup.Dir, Saved: []string{}, Created: []string{}}
		if err != nil {
			entry.Problem = fault.From(err).Err.Error()
			entries = append(entries, entry)
			continue
		}
		entry.Time, entry.Command = backup.Time, backup.Command
		for _, file := range backup.Files {
			entry.Saved = append(entry.Saved, p.PathOf(file.Path))
		}
		for _, path := range backup.Created {
			entry.Created = append(entry.Created, p.PathOf(path))
		}
		entries = append(entries, entry)
	}
	paths := pathsOf(p)
	return a.report(map[string][]backupEntry{"backups": entries}, func(w io.Writer) {
		if len(entries) == 0 {
			fmt.Fprintln(w, "There are no backups.")
		}
		for _, entry := range entries {
			if entry.Problem != "" {
				fmt.Fprintf(w, "%s  cannot be restored: %s\n", a.paint(red, entry.Timestamp), oneLine(entry.Problem))
				continue
			}
			fmt.Fprintf(w, "%s  before %s\n", a.paint(bold, entry.Timestamp), oneLine(entry.Command))
			for _, path := range entry.Saved {
				fmt.Fprintln(w, " ", paths.show(path))
			}
			if count := len(entry.Created); count > 0 {
				var names []string
				for _, path := range entry.Created[:min(count, longRun-1)] {
					names = append(names, paths.show(path))
				}
				if count >= longRun {
					names = append(names, fmt.Sprintf("and %d more", count-len(names)))
				}
				fmt.Fprintln(w, "  not there yet:", strings.Join(names, ", "))
			}
		}
	})
}
