package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"playbook/internal/fsutil"
	"playbook/internal/install"
	"playbook/internal/machine"
	"playbook/internal/plan"
	"playbook/internal/preview"
)

func init() { commands = append(commands, newDiffCommand) }

func newDiffCommand(a *app) *cobra.Command {
	var o runOptions
	var exitCode bool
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
			request := o.request(install.Sync, cmd, args)
			if request.NamesChoices() {
				request.Action = install.Install
			}
			request.DryRun, request.OrInstall = true, true
			request.Pinned = o.project && !request.NamesChoices()
			request.OrReceipt = request.Pinned
			p, err := a.pipeline(o.project)
			if err != nil {
				return err
			}
			return p.Run(request, func(outcome *install.Outcome) error { return a.reportDiff(p, request, outcome, exitCode) })
		},
	}
	o.addChoiceFlags(a, cmd)
	o.addSyncFlags(cmd)
	cmd.Flags().BoolVar(&exitCode, "exit-code", false, "exit with 1 if there is a difference")
	return cmd
}

func (a *app) reportDiff(p *install.Pipeline, request install.Request, outcome *install.Outcome, exitCode bool) error {
	result := struct {
		runReport
		Files    []preview.File `json:"files"`
		Unpinned string         `json:"unpinned,omitempty"`
	}{newRunReport(p, request, outcome), []preview.File{}, outcome.Unpinned}
	var err error
	if result.Files, err = result.previews(); err != nil {
		return err
	}
	err = a.report(result, func(w io.Writer) {
		for _, file := range result.Files {
			a.printDiff(w, file.Diff)
		}
		if outcome.Unpinned != "" {
			for _, kept := range result.Kept {
				fmt.Fprintln(w, result.describeKept(kept))
			}
		}
	})
	// In a project, an edit to something of playbook's is drift from the pin, though no run would overwrite it.
	drifted := p.Shared() && slices.ContainsFunc(outcome.Plan.Kept, func(kept plan.Kept) bool { return kept.Edited })
	if !a.json {
		if outcome.Unpinned != "" {
			fmt.Fprintf(a.messages, "Compared with the receipt's fingerprints: %s.\n", oneLine(outcome.Unpinned))
		}
		if drifted {
			fmt.Fprintln(a.messages, "The project differs from what was installed. Undo that in git, or run `playbook sync --project --force`.")
		} else if len(result.Files) == 0 {
			fmt.Fprintln(a.messages, "No changes.")
		}
		if outcome.Unpinned == "" {
			a.aside().printRemarks(a.messages, result.runReport)
		}
	}
	if err == nil && exitCode && (len(result.Files) > 0 || drifted) {
		return errFound
	}
	return err
}

// previews gives the diff of each file that the run would change.
func (r runReport) previews() ([]preview.File, error) {
	files := []preview.File{}
	outcome := r.outcome
	current := machine.Folder(fsutil.Real(string(r.pipeline.Own()))).Current()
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

func (a *app) printDiff(w io.Writer, diff string) {
	number := 0
	for line := range strings.Lines(printable(diff)) {
		line = strings.TrimSuffix(line, "\n")
		switch number++; {
		case number <= 2:
			line = a.paint(bold, line)
		case strings.HasPrefix(line, "@@"):
			line = a.paint(cyan, line)
		case strings.HasPrefix(line, "+"):
			line = a.paint(green, line)
		case strings.HasPrefix(line, "-"):
			line = a.paint(red, line)
		}
		fmt.Fprintln(w, line)
	}
}
