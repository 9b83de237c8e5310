package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"playbook/adapters"
	"playbook/internal/check/validate"
)

func init() { commands = append(commands, newValidateCommand) }

func newValidateCommand(a *app) *cobra.Command {
	var strict bool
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
			result, err := validate.Repo(a.machine.Abs(append(args, ".")[0]), adapters.All())
			if err != nil {
				return err
			}
			err = a.report(result, func(w io.Writer) {
				for _, finding := range result.Findings {
					if finding.Owner != "" {
						finding.Text = titleOf(finding.Owner) + ": " + finding.Text
					}
					fmt.Fprintln(w, strings.Join(a.findingLines(finding, finding.File), "\n"))
				}
				checked := "the rules"
				if len(result.Profiles) > 0 {
					checked += " and the profile" + map[bool]string{true: " ", false: "s "}[len(result.Profiles) == 1] + oneLine(strings.Join(result.Profiles, ", "))
				}
				fmt.Fprintf(w, "Checked %s: %s.\n", checked, tally(result.Findings))
			})
			if err == nil && (countBroken(result.Findings) > 0 || strict && len(result.Findings) > 0) {
				return errFound
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "exit with 1 on a warning too")
	return cmd
}
