package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"playbook/internal/fault"
	"playbook/internal/install"
	"playbook/internal/plan"
	"playbook/internal/preview"
)

func init() { commands = append(commands, newRestoreCommand) }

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
			request := install.RestoreRequest{DryRun: o.DryRun}
			if len(args) == 2 || len(args) == 1 && install.IsTimestamp(args[0]) {
				request.Timestamp, args = args[0], args[1:]
			}
			if len(args) == 1 {
				if request.File = args[0]; request.File == "" {
					return fault.New("the file's name is empty").Try("Name a file, or leave it out to restore them all.")
				}
			}
			return a.restore(&o, request)
		},
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			p, err := a.pipeline(o.project)
			if err != nil || len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return append(p.BackupNames(), install.FirstBackup, install.LatestBackup), cobra.ShellCompDirectiveNoFileComp
		},
	}
	o.addScopeFlag(cmd)
	cmd.Flags().BoolVarP(&o.DryRun, "dry-run", "n", false, "show the diff and change nothing")
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "restore without asking")
	return cmd
}

func (a *app) restore(o *runOptions, request install.RestoreRequest) error {
	p, err := a.pipeline(o.project)
	if err != nil {
		return err
	}
	paths, files := pathsOf(p), []preview.File{}
	a.writing = true
	done, err := p.Restore(request, func(planned *install.Restoration) error {
		for _, write := range planned.Plan.Writes {
			if !write.Bookkeeping {
				files = append(files, preview.Nodes(paths.show(write.Path), write.Before, write.After)...)
			}
		}
		return a.agreeToRestore(o, planned, files)
	})
	if err != nil {
		return err
	}
	a.writing = false
	result := restoreReport{filepath.Base(done.From.Dir), request.DryRun, orEmpty(done.Plan.Changes), files, done.Backup}
	return a.report(result, func(w io.Writer) {
		what := fmt.Sprintf("backup %s, from before %s", result.Timestamp, oneLine(done.From.Command))
		if paths.Changes = result.Changes; len(result.Changes) == 0 {
			fmt.Fprintf(w, "Nothing differs from %s.\n", what)
			return
		}
		verb := map[bool]string{true: "Would restore", false: "Restored"}[request.DryRun]
		a.printSection(w, verb+" "+what+":", a.changeLines(paths, ""))
		if !request.DryRun {
			a.printSection(w, "Next", afterRestore(done, o.project))
		}
	})
}

// agreeToRestore shows the diff, and needs a yes.
func (a *app) agreeToRestore(o *runOptions, planned *install.Restoration, files []preview.File) error {
	asks, w := !o.yes && !o.DryRun, a.out
	if a.json {
		if w = a.messages; !asks {
			return nil // The result has the diff.
		}
	}
	for _, file := range files {
		a.printDiff(w, file.Diff)
	}
	if !asks || a.confirm("Restore this from backup "+filepath.Base(planned.From.Dir)+"?") {
		return nil
	}
	return fault.New("the restore was not confirmed").Try("Once you have read the diff, run the command again with --yes.")
}

func afterRestore(done *install.Restoration, project bool) []string {
	flag := map[bool]string{true: " --project"}[project]
	steps := []string{fmt.Sprintf("`playbook restore%s %s` undoes this.", flag, filepath.Base(done.Backup))}
	if done.Unrecorded {
		steps = append(steps, "This backup has no receipt."+
			" Any variables, servers and rules of another profile in it now count as yours: see the diff.")
	}
	if done.Installed {
		// A plain sync would put playbook's entries beside the originals, and both would load.
		sync := flag + map[bool]string{true: " --take-over"}[done.Originals]
		return append(steps, fmt.Sprintf("playbook is still installed: `playbook sync%s` puts its entries back, and `playbook uninstall%s` takes out the rest.", sync, flag))
	}
	if command, _, _ := strings.Cut(done.From.Command, " "); command != string(install.Install) && project {
		steps = append(steps, "Backups leave out .playbook/, which playbook's entries need. To have the install back, restore that folder from git.")
	} else if command != string(install.Install) {
		steps = append(steps, "Nothing is installed. If these files hold playbook's entries, `playbook uninstall` clears them.")
	}
	return steps
}
