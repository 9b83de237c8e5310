package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"playbook/internal/check/validate"
)

type validateOptions struct {
	dir    string
	strict bool
}

func newValidateCommand(a *app) *cobra.Command {
	var o validateOptions
	cmd := &cobra.Command{
		Use:     "validate [DIR]",
		Short:   "Check a rules repo, as its CI should",
		GroupID: groupAuthor,
		Long: `Check that every profile of a rules repo composes, that its skills, subagents and hooks would load in every harness,
and that git holds no credential or private overlay. All problems are listed at once, and the exit status is 1 if one
breaks something. It needs no home folder and no harness, and runs nothing of the repo's.`,
		Example:     "  playbook validate\n  playbook validate ~/rules --strict",
		Args:        cobra.MaximumNArgs(1),
		Annotations: map[string]string{worksWithoutHome: "yes"},
		RunE: func(_ *cobra.Command, args []string) error {
			o.dir = cmp.Or(args...)
			return a.runValidate(o)
		},
	}
	cmd.Flags().BoolVar(&o.strict, "strict", false, "exit with 1 on a warning too")
	return cmd
}

func (a *app) runValidate(o validateOptions) error {
	result, err := validate.Repo(a.machine.Abs(o.dir), a.adapters)
	if err != nil {
		return err
	}
	err = a.report(result, func(w io.Writer) {
		for _, finding := range result.Findings {
			if finding.Owner != "" {
				finding.Text = a.titleOf(finding.Owner) + ": " + finding.Text
			}
			fmt.Fprintln(w, strings.Join(a.findingLines(finding, finding.File), "\n"))
		}
		fmt.Fprintf(w, "Checked %s: %s.\n", describeChecked(result.Profiles), tally(result.Findings))
	})
	failing := countBroken(result.Findings)
	if o.strict {
		failing = len(result.Findings)
	}
	if err == nil && failing > 0 {
		return errFound
	}
	return err
}

func describeChecked(profiles []string) string {
	switch len(profiles) {
	case 0:
		return "the rules"
	case 1:
		return "the rules and the profile " + oneLine(profiles[0])
	}
	return "the rules and the profiles " + oneLine(strings.Join(profiles, ", "))
}
