package cli

import (
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"playbook/internal/usage/audit"
)

func newAuditCommand(a *app) *cobra.Command {
	var since sinceFlag
	cmd := &cobra.Command{
		Use:     "audit",
		Short:   "Sum up the agents' transcripts: time, tokens, tools, failures and repeats",
		GroupID: groupGuard,
		Args:    cobra.NoArgs,
		Example: "  playbook audit --since 7d\n  playbook audit --since 2027-01-01 --json",
		RunE:    func(*cobra.Command, []string) error { return a.runAudit(since.time) },
	}
	cmd.Flags().Var(&since, "since", sinceUsage+" (default: all)")
	return cmd
}

func (a *app) runAudit(since time.Time) error {
	report := audit.Run(a.adapters, a.machine, since)
	for _, problem := range report.Unreadable {
		fmt.Fprintln(a.messages, "playbook: left out:", printable(problem))
	}
	return a.report(report, func(w io.Writer) { a.printAudit(w, report) })
}

func (a *app) printAudit(out io.Writer, report audit.Report) {
	if report.Sessions+report.Subagents == 0 {
		fmt.Fprintf(out, "No transcripts%s.\n", sincePhrase(report.Since))
		return
	}
	w := newTable(out)
	defer w.Flush()
	fmt.Fprintf(w, "Transcripts%s\n\n", sincePhrase(report.Since))
	fmt.Fprintln(w, "HARNESS\tSESSIONS\tSUBAGENTS\tTURNS\tWORKING\tINPUT\tOUTPUT\tCACHE READ\tCACHE WRITE")
	for _, h := range append(report.Harnesses, &audit.Harness{Name: "total", Totals: report.Totals}) {
		printRow(w, h.Name, h.Sessions, h.Subagents, h.Turns, roundTime(h.WorkingSeconds),
			roundCount(h.Tokens.Input), roundCount(h.Tokens.Output),
			roundCount(h.Tokens.CacheRead), roundCount(h.Tokens.CacheWrite))
	}
	fmt.Fprintln(w, "\nTOOL\tCALLS\tFAILED\tDENIED\tTIME")
	for _, tool := range report.Tools {
		printRow(w, tool.Name, tool.Calls, tool.Failures, tool.Denied, roundTime(tool.Seconds))
	}
	printCalls(w, "REPEATED IN ONE SESSION", report.Repeated)
	printCalls(w, "FAILED MOST", report.Failing)
	fmt.Fprintln(w, "\nTOKENS\tWORKING\tCALLS\tLARGEST SESSIONS")
	for _, s := range report.Largest {
		printRow(w, roundCount(s.Tokens.Total()), roundTime(s.WorkingSeconds), s.Calls, a.machine.Tilde(s.Transcript))
	}
	if report.SkippedLines > 0 {
		fmt.Fprintf(w, "\nUnreadable lines skipped: %d\n", report.SkippedLines)
	}
}

func printCalls(w io.Writer, title string, calls []*audit.Call) {
	if len(calls) > 0 {
		fmt.Fprintln(w, "\nCALLS\tFAILED\t"+title)
	}
	for _, call := range calls {
		printRow(w, call.Calls, call.Failures, call.Tool+" "+call.Label)
	}
}

func roundTime(seconds audit.Seconds) time.Duration {
	if d := time.Duration(seconds); d < time.Minute {
		return d.Round(100 * time.Millisecond)
	}
	return time.Duration(seconds).Round(time.Second)
}

func roundCount(n int64) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	case n >= 1e4:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	}
	return strconv.FormatInt(n, 10)
}
