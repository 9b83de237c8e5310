package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"playbook/internal/fsutil"
	"playbook/internal/install"
	"playbook/internal/machine"
	"playbook/internal/plan"
	"playbook/internal/preview"
)

type diffOptions struct {
	runOptions
	exitCode bool
}

func newDiffCommand(a *app) *cobra.Command {
	var o diffOptions
	cmd := &cobra.Command{
		Use:     "diff [PROFILE]",
		Short:   "Show what the next install or sync would write",
		GroupID: groupInstall,
		Long: `Print a unified diff of what the next run would write, with the values of secrets masked. It changes nothing.
With a profile or another of install's choices it previews that install, and otherwise a sync.
With --project it compares with the commit that the project pins, or where that cannot be had, with the receipt's fingerprints.`,
		Example: `  playbook diff work --from github:owner/rules
  playbook diff
  playbook diff --project --exit-code`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runDiff(&o, o.request(install.Sync, cmd, args))
		},
	}
	o.addChoiceFlags(a, cmd)
	o.addPlanFlags(a, cmd)
	cmd.Flags().BoolVar(&o.exitCode, "exit-code", false, "exit with 1 if there is a difference")
	return cmd
}

// diffReport is the result of diff.
type diffReport struct {
	runReport
	Files    []preview.File `json:"files"`
	WhyNoPin string         `json:"unpinned,omitempty"` // see install.Outcome
}

func (a *app) runDiff(o *diffOptions, request install.Request) error {
	request.DryRun = true
	request.InstallIfMissing = true
	if request.NamesChoices() {
		request.Action = install.Install
	} else if o.project {
		request.Pinned = true
		request.FallBackToReceipt = true
	}
	p, err := a.installer(o.project)
	if err != nil {
		return err
	}
	return p.Run(request, func(outcome *install.Outcome) error {
		return a.reportDiff(newRunReport(p, request, outcome), o.exitCode)
	})
}

func (a *app) reportDiff(run runReport, exitCode bool) error {
	files, err := run.previews()
	if err != nil {
		return err
	}
	result := diffReport{runReport: run, Files: files, WhyNoPin: run.outcome.WhyNoPin}
	err = a.report(result, func(w io.Writer) {
		for _, file := range files {
			a.printDiff(w, file.Diff)
		}
		if result.WhyNoPin != "" {
			for _, line := range result.keptLines() {
				fmt.Fprintln(w, line)
			}
		}
	})
	if !a.json {
		a.aside().printDiffRemarks(a.messages, result)
	}
	differs := len(files) > 0 || result.drifted()
	if err == nil && exitCode && differs {
		return errFound
	}
	return err
}

// drifted reports whether something of playbook's was edited in a project. No run would overwrite that, but it is a
// difference from the commit that the project pins.
func (r diffReport) drifted() bool {
	return r.installer.Shared() && slices.ContainsFunc(r.Kept, func(kept plan.LeftAlone) bool { return kept.Edited })
}

func (a *app) printDiffRemarks(w io.Writer, r diffReport) {
	if r.WhyNoPin != "" {
		fmt.Fprintf(w, "Compared with the receipt's fingerprints: %s.\n", oneLine(r.WhyNoPin))
	}
	if r.drifted() {
		fmt.Fprintln(w, "The project differs from what was installed."+
			" Undo that in git, or run `playbook sync --project --force`.")
	} else if len(r.Files) == 0 {
		fmt.Fprintln(w, "No changes.")
	}
	if r.WhyNoPin == "" {
		a.printRemarks(w, r.runReport)
	}
}

// previews gives the diff of each file that the run would change.
func (r runReport) previews() ([]preview.File, error) {
	files := []preview.File{}
	outcome := r.outcome
	current := machine.Folder(fsutil.Real(string(r.installer.Own()))).Current()
	for _, write := range outcome.Plan.Writes {
		if write.Bookkeeping {
			continue
		}
		files = append(files, preview.Nodes(r.show(write.Path), write.Before, write.After)...)
		if write.NewMode && write.Before.Equal(write.After) {
			files = append(files, preview.Mode(r.show(write.Path), write.Before, write.After))
		}
		// Links lead through this one, so another snapshot behind it changes what the harnesses read.
		if write.Path == current && outcome.Old.Commit != "" && outcome.Tree.Commit != "" {
			behind, err := preview.Folders(r.show(current), write.Before.Target, outcome.Tree.Dir)
			if err != nil {
				return nil, err
			}
			files = append(files, behind...)
		}
	}
	return files, nil
}
