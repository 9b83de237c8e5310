package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"playbook/internal/fault"
	"playbook/internal/git"
	"playbook/internal/usage/ledger"
)

type statsOptions struct {
	since    *time.Time // nil for since the last reflection
	snapshot bool
}

func newStatsCommand(a *app) *cobra.Command {
	var o statsOptions
	var since sinceFlag
	cmd := &cobra.Command{
		Use:     "stats",
		Short:   "Show which mistakes the guards keep catching in this repo",
		GroupID: groupGuard,
		Args:    cobra.NoArgs,
		Example: "  playbook stats\n  playbook stats --since 30d --json\n  playbook stats --snapshot",
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.since = ifGiven(cmd, "since", &since.time)
			return a.runStats(o)
		},
	}
	cmd.Flags().Var(&since, "since", sinceUsage+" (default: the last reflection)")
	cmd.Flags().BoolVar(&o.snapshot, "snapshot", false,
		"record these figures in .harness/reflections/, for the next run to compare with")
	return cmd
}

func (a *app) runStats(o statsOptions) error {
	checkout, ok := git.Find(a.machine.Abs("."))
	if !ok {
		return fault.New("not in a git repository").
			Try("Each repository has a ledger of its own. Run this inside one.")
	}
	stats, err := ledger.Summarise(checkout, o.since, time.Now())
	if err != nil {
		return err
	}
	result := struct {
		ledger.Stats
		Snapshot string `json:"snapshot,omitempty"`
	}{Stats: stats}
	if o.snapshot {
		result.Snapshot, err = stats.Snapshot(checkout)
		if err != nil {
			return err
		}
	}
	if !a.guards().Policy.Ledger.On() {
		fmt.Fprintln(a.messages, "playbook: no new events are recorded: [ledger] enabled = false")
	} else if obstacle := ledger.Obstacle(checkout); obstacle != nil {
		fmt.Fprintln(a.messages, "playbook: no new events are recorded:", printable(obstacle.Error()))
	}
	return a.report(result, func(w io.Writer) {
		printStats(w, stats)
		if o.snapshot {
			file := printable(a.machine.Tilde(result.Snapshot))
			fmt.Fprintf(w, "\nRecorded %s. Commit it, and the next run counts from here.\n", file)
		}
	})
}

func printStats(out io.Writer, stats ledger.Stats) {
	if stats.EventsTotal+stats.SkippedLines == 0 {
		fmt.Fprintln(out, "No events yet. Each stop or warning of a guard in this repo adds one.")
		return
	}
	w := newTable(out)
	defer w.Flush()
	fmt.Fprintf(w, "Ledger%s\n\n", sincePhrase(stats.Since))
	fmt.Fprintf(w, "events\t%d of %d\nsessions\t%d\n", stats.Events, stats.EventsTotal, stats.Sessions)
	fmt.Fprintf(w, "recurring_events\t%d (%.1f per session)", stats.RecurringEvents, stats.RecurringPerSession)
	if was := stats.Previous; was != nil {
		fmt.Fprintf(w, ", was %d (%.1f per session) at the last reflection",
			was.RecurringEvents, was.RecurringPerSession)
	}
	fmt.Fprintln(w)
	printClusters(w, stats.Clusters)
	printCounts(w, "RULE", stats.ByRule)
	printCounts(w, "FOLDER", stats.ByFolder)
	printTrend(w, stats.Trend)
	if stats.SkippedLines > 0 {
		fmt.Fprintf(w, "\nUnreadable lines skipped: %d\n", stats.SkippedLines)
	}
}

func printClusters(w io.Writer, clusters []ledger.Cluster) {
	if len(clusters) > 0 {
		fmt.Fprintln(w, "\nRECURRING\tFOLDER OR REASON\tEVENTS\tPER SESSION")
	}
	for _, c := range clusters {
		fmt.Fprintf(w, "%s\t%s\t%d\t%.1f", printable(c.Rule), printable(c.Folder+c.Reason), c.Events, c.PerSession)
		if c.Previous != nil {
			fmt.Fprintf(w, "  %s, was %.1f", c.Change, c.Previous.PerSession)
		} else if c.Change != "" {
			fmt.Fprint(w, "  "+c.Change)
		}
		fmt.Fprintln(w)
	}
}

func printCounts(w io.Writer, title string, counts map[string]int) {
	const maxRows = 15
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	if len(names) > 0 {
		fmt.Fprintf(w, "\n%s\tEVENTS\n", title)
	}
	for _, name := range names[:min(len(names), maxRows)] {
		printRow(w, name, counts[name])
	}
	if len(names) > maxRows {
		fmt.Fprintf(w, "and %d more, which --json lists\n", len(names)-maxRows)
	}
}

func printTrend(w io.Writer, trend ledger.Trend) {
	const barWidth = 24
	highest := 0.0
	for _, period := range trend.Periods {
		highest = max(highest, period.PerSession)
	}
	if highest == 0 {
		return
	}
	fmt.Fprintf(w, "\n%s\tEVENTS\tSESSIONS\tPER SESSION\n", strings.ToUpper(trend.Unit))
	for _, period := range trend.Periods {
		bar := strings.Repeat("█", int(math.Ceil(barWidth*period.PerSession/highest)))
		rate := strings.TrimSuffix(fmt.Sprintf("%4.1f %s", period.PerSession, bar), " ")
		printRow(w, period.Start, period.Events, period.Sessions, rate)
	}
}
