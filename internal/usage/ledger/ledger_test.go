package ledger

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"playbook/hooks"
	"playbook/internal/git"
)

func newCheckout(t *testing.T) git.Repo {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	if _, err := git.Run(dir, "init"); err != nil {
		t.Fatal(err)
	}
	checkout, _ := git.Find(dir)
	return checkout
}

func record(t *testing.T, checkout git.Repo, session string, at time.Time, files ...string) {
	t.Helper()
	var verdicts []hooks.Verdict
	for _, file := range files {
		verdicts = append(verdicts, hooks.Verdict{Decision: hooks.Note, Guard: "lint", File: filepath.Join(checkout.Root, file)})
	}
	if err := Record(hooks.Event{Dir: checkout.Root, SessionID: session}, verdicts, at); err != nil {
		t.Error(err)
	}
}

func TestParallelWritersLoseNothingWhileItIsTrimmed(t *testing.T) {
	checkout := newCheckout(t)
	old := `{"ts":"2020-01-01T00:00:00Z","rule":"old"}` + "\n"
	full := strings.Repeat(old, maxBytes/len(old)-20)
	if err := errors.Join(os.Mkdir(filepath.Dir(Path(checkout)), 0o755), os.WriteFile(Path(checkout), []byte(full), 0o644)); err != nil {
		t.Fatal(err)
	}
	var writers sync.WaitGroup
	for range 30 {
		writers.Go(func() { record(t, checkout, "s", time.Now(), "a") })
	}
	writers.Wait()
	stats, err := Summarise(checkout, nil, time.Now())
	if err != nil || stats.ByRule["lint"] != 30 || stats.SkippedLines != 0 || stats.ByRule["old"]*len(old) > maxBytes/2 {
		t.Errorf("by rule %v, %d skipped, error %v", stats.ByRule, stats.SkippedLines, err)
	}
}

func TestASnapshotSplitsTheEventsOfOneSecond(t *testing.T) {
	checkout, now := newCheckout(t), time.Date(2027, 1, 6, 12, 0, 0, 5e8, time.UTC)
	record(t, checkout, "one", now, "src/a", "src/b", "src/c", "src/d", "lib/a", "lib/b", "lib/c")
	first, err := Summarise(checkout, nil, now)
	if _, saveErr := first.Snapshot(checkout); err != nil || saveErr != nil {
		t.Fatal(err, saveErr)
	}
	record(t, checkout, "two", now, "src/a", "src/b", "lib/a", "x/y/z/a", "x/y/b")
	record(t, checkout, "three", now, "src/a", "src/b", "x/y/c")
	second, err := Summarise(checkout, nil, now)
	changes := ""
	for _, cluster := range second.Clusters {
		changes += cluster.Folder + " " + cluster.Change + ", "
	}
	if want := (Measure{Events: 8, Sessions: 2, RecurringEvents: 7, RecurringPerSession: 3.5}); err != nil || second.Measure != want || *second.Previous != first.Measure {
		t.Errorf("got %+v, error %v", second, err)
	}
	if changes != "src down, x/y new, lib resolved, " {
		t.Error(changes)
	}
}

func TestTheTrendTurnsFromDaysToWeeks(t *testing.T) {
	wednesday := time.Date(2027, 1, 6, 12, 0, 0, 0, time.UTC)
	daysAgo := func(days int) Entry { return Entry{Time: wednesday.AddDate(0, 0, -days)} }
	days := trendOf([]Entry{daysAgo(2), daysAgo(0)}, wednesday)
	if days.Unit != "day" || len(days.Periods) != 3 || days.Periods[1].Events != 0 {
		t.Errorf("%+v", days)
	}
	weeks := trendOf([]Entry{daysAgo(400), daysAgo(3), daysAgo(2), daysAgo(0)}, wednesday)
	if last := weeks.Periods[len(weeks.Periods)-1]; weeks.Unit != "week" || len(weeks.Periods) != maxPeriods || last.Start != "2027-01-04" || last.Events != 2 {
		t.Errorf("%+v", weeks)
	}
}
