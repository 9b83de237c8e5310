package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"playbook/internal/check/doctor"
	"playbook/internal/harness"
)

func newDoctorCommand(a *app) *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Check that what is installed really works",
		GroupID: groupInspect,
		Long: `Check that all that was installed is in place, look for what makes a harness pass over it without a word, and try each
guard entry on a harmless call. Run inside a project, it also looks at the settings there. Each finding has its fix.
It changes no configuration and uses no network. The exit status is 1 if something is broken.`,
		Example: "  playbook doctor\n  playbook doctor --project\n  playbook doctor --json",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return a.runDoctor(&o) },
	}
	o.addScopeFlag(cmd)
	return cmd
}

func (a *app) runDoctor(o *runOptions) error {
	p, err := a.installer(o.project)
	if err != nil {
		return err
	}
	report := doctor.Examine(p, a.machine.Abs("."))
	err = a.report(report, func(w io.Writer) { a.printExamination(w, report, p.Scope) })
	if err == nil && countBroken(report.Findings) > 0 {
		return errFound
	}
	return err
}

// printExamination prints a section for playbook itself, and one for each harness.
func (a *app) printExamination(w io.Writer, report *doctor.Report, scope harness.Scope) {
	if report.Installed {
		fmt.Fprintf(w, "Installed: %s.\n", describeInstall(a.machine, report.Profile, report.Source, report.Commit))
	}
	owners := append([]string{""}, report.Harnesses...)
	byOwner := map[string][]harness.Finding{}
	for _, finding := range report.Findings {
		byOwner[finding.Owner] = append(byOwner[finding.Owner], finding)
		if !slices.Contains(owners, finding.Owner) {
			owners = append(owners, finding.Owner)
		}
	}
	for _, owner := range owners {
		lines := a.groupedLines(byOwner[owner], scope)
		if owner != "" {
			lines = append(lines, a.okLines(report, owner, byOwner[owner])...)
		} else if report.DisabledGuards != nil {
			disabled := oneLine(strings.Join(report.DisabledGuards, ", "))
			lines = append(lines, "note    guards that the rules disable: "+disabled)
		}
		a.printSection(w, a.titleOf(owner), lines)
	}
	fmt.Fprintf(w, "\nResult: %s.\n", tally(report.Findings))
}

// okLines says what works in one harness, whose findings it is given.
func (a *app) okLines(report *doctor.Report, owner string, findings []harness.Finding) (lines []string) {
	ok := a.paint(green, "ok") + "      "
	if count := report.InPlace(owner); count > 0 && countBroken(findings) == 0 {
		lines = append(lines, fmt.Sprintf("%sin place: %d", ok, count))
	}
	var times []string
	for _, call := range report.Calls {
		if call.Owner == owner && call.Answered {
			times = append(times, fmt.Sprintf("%s %.1f ms", call.Event, call.Milliseconds))
		}
	}
	if times != nil {
		lines = append(lines, ok+"the guards answer when called: "+strings.Join(times, ", "))
	}
	return lines
}

// groupedLines cuts a long run of findings of one kind short.
func (a *app) groupedLines(findings []harness.Finding, scope harness.Scope) (lines []string) {
	kindOf := func(f harness.Finding) string { return string(f.Level) + f.Check + f.Fix }
	total := map[string]int{}
	for _, finding := range findings {
		total[kindOf(finding)]++
	}
	seen := map[string]int{}
	for _, finding := range findings {
		kind := kindOf(finding)
		seen[kind]++
		if total[kind] <= longRun || seen[kind] < longRun {
			lines = append(lines, a.findingLines(finding, scope.Show(finding.File))...)
		} else if seen[kind] == longRun {
			more := total[kind] - longRun + 1
			lines = append(lines, fmt.Sprintf("        and %d more like it, which --json lists", more))
		}
	}
	return lines
}
