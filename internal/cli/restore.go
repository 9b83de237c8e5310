package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"playbook/internal/backup"
	"playbook/internal/fault"
	"playbook/internal/plan"
	"playbook/internal/preview"
)

// restoreReport is the result of restore.
type restoreReport struct {
	Timestamp string         `json:"timestamp"`
	DryRun    bool           `json:"dry_run"`
	Changes   []plan.Change  `json:"changes"`
	Files     []preview.File `json:"files"`
	Backup    string         `json:"backup,omitempty"`
}

func newRestoreCommand(a *app) *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:     "restore [TIMESTAMP] [FILE]",
		Short:   "Put files back from a backup",
		GroupID: groupInstall,
		Long: `Put files back as they were before one run, and remove those that the run created. It shows the diff, asks,
and backs up the present state first, so a restore can itself be undone. It works after uninstall too.
TIMESTAMP is any unique start of one that "playbook backups" lists, or "first" or "latest".
Without it, the latest backup is used, or the latest that has FILE. To take playbook out and keep your later edits, use uninstall.`,
		Example: `  playbook restore --dry-run
  playbook restore first
  playbook restore 20270104T0930 ~/.claude/settings.json`,
		Args: cobra.MaximumNArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			request, err := backup.ParseRequest(args)
			if err != nil {
				return err
			}
			return a.restore(&o, request)
		},
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			p, err := a.installer(o.project)
			if err != nil || len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return append(backup.Names(p.Own()), backup.First, backup.Latest), cobra.ShellCompDirectiveNoFileComp
		},
	}
	o.addScopeFlag(cmd)
	cmd.Flags().BoolVarP(&o.DryRun, "dry-run", "n", false, "show the diff and change nothing")
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "restore without asking")
	return cmd
}

func (a *app) restore(o *runOptions, request backup.Request) error {
	p, err := a.installer(o.project)
	if err != nil {
		return err
	}
	paths := pathsOf(p)
	files := []preview.File{}
	a.writing = true
	done, err := p.Restore(request, o.DryRun, func(planned *backup.Restore) error {
		for _, write := range planned.Plan.Writes {
			if !write.Bookkeeping {
				files = append(files, preview.Nodes(paths.show(write.Path), write.Before, write.After)...)
			}
		}
		return a.agreeToRestore(o, planned.From.Name, files)
	})
	if err != nil {
		return err
	}
	a.writing = false

	result := restoreReport{
		Timestamp: done.From.Name,
		DryRun:    o.DryRun,
		Changes:   orEmpty(done.Plan.Changes),
		Files:     files,
		Backup:    done.Undo,
	}
	paths.Changes = result.Changes
	return a.report(result, func(w io.Writer) {
		what := fmt.Sprintf("backup %s, from before %s", done.From.Name, oneLine(done.From.Command))
		switch {
		case len(result.Changes) == 0:
			fmt.Fprintf(w, "Nothing differs from %s.\n", what)
		case o.DryRun:
			a.printSection(w, "Would restore "+what+":", a.changeLines(paths, ""))
		default:
			a.printSection(w, "Restored "+what+":", a.changeLines(paths, ""))
			a.printSection(w, "Next", done.NextSteps())
		}
	})
}

// agreeToRestore shows the diff, and needs a yes.
func (a *app) agreeToRestore(o *runOptions, timestamp string, files []preview.File) error {
	asks := !o.yes && !o.DryRun
	if a.json && !asks {
		return nil // The result has the diff.
	}
	w := a.out
	if a.json {
		w = a.messages
	}
	for _, file := range files {
		a.printDiff(w, file.Diff)
	}
	if !asks || a.confirm("Restore this from backup "+timestamp+"?") {
		return nil
	}
	return fault.New("the restore was not confirmed").
		Try("Once you have read the diff, run the command again with --yes.")
}
