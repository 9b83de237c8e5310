package ledger

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"playbook/internal/fault"
	"playbook/internal/git"
)

// minCluster is how many like events make a recurring mistake.
const minCluster = 3

// Stats sums up a ledger. Only EventsTotal and Trend reach back before Since.
type Stats struct {
	Since       time.Time `json:"since,omitzero"`
	EventsTotal int       `json:"events_total"`
	Measure
	ByRule   map[string]int `json:"by_rule"`
	ByFolder map[string]int `json:"by_folder"`
	Clusters []Cluster      `json:"clusters"`
	// Previous is the measure at the last reflection.
	Previous     *Measure `json:"previous,omitempty"`
	Trend        Trend    `json:"trend"`
	SkippedLines int      `json:"skipped_lines"`

	now   time.Time // when the ledger was read
	atNow int64     // its events in that second
}

// Measure is the figures that one reflection is compared with the next by.
type Measure struct {
	Events              int     `json:"events_window"`
	Sessions            int     `json:"sessions"`
	RecurringEvents     int     `json:"recurring_events"`
	RecurringPerSession float64 `json:"recurring_per_session"`
}

// Kind is what the events of a cluster share: a rule, and a folder or, for an event without a file, a reason.
type Kind struct {
	Rule   string `json:"rule"`
	Folder string `json:"folder,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Cluster is a kind of event that recurs now, or did at the last reflection.
type Cluster struct {
	Kind
	Rate
	Previous *Rate `json:"previous,omitempty"`
	// Change compares the rates per session: new, up, same, down, or resolved once it no longer recurs.
	Change string `json:"change,omitempty"`
}

// Rate is a count, and the same per session.
type Rate struct {
	Events     int     `json:"events"`
	PerSession float64 `json:"per_session"`
}

// Summarise reads a checkout's ledger. Without since, it counts from the last reflection.
func Summarise(checkout git.Repo, since *time.Time, now time.Time) (Stats, error) {
	entries, skipped, err := read(Path(checkout))
	if err != nil {
		return Stats{}, fault.From(err).Try("Make the ledger readable, or delete it to start again.")
	}
	last, err := lastReflection(checkout)
	if err != nil {
		return Stats{}, err
	}
	stats := Stats{
		Since: last.Taken.Truncate(time.Second), EventsTotal: len(entries), SkippedLines: skipped, Trend: trendOf(entries, now),
		ByRule: map[string]int{}, ByFolder: map[string]int{}, Previous: last.Measure, now: now,
	}
	alreadyCounted := last.EventsThatSecond
	if since != nil {
		stats.Since, alreadyCounted = *since, 0
	}
	kinds, sessions := map[Kind]int{}, map[string]bool{}
	for _, entry := range entries {
		if entry.Time.Unix() == now.Unix() {
			stats.atNow++
		}
		if entry.Time.Before(stats.Since) {
			continue
		}
		if entry.Time.Equal(stats.Since) && alreadyCounted > 0 {
			alreadyCounted--
			continue
		}
		kind := kindOf(checkout, entry)
		kinds[kind]++
		sessions[entry.sessionKey()] = true
		stats.Events++
		stats.ByRule[entry.Rule]++
		if kind.Folder != "" {
			stats.ByFolder[kind.Folder]++
		}
	}
	stats.Sessions = len(sessions)
	stats.cluster(kinds, last)
	return stats, nil
}

func (s *Stats) cluster(kinds map[Kind]int, last snapshot) {
	before := map[Kind]*Rate{}
	for _, cluster := range last.Clusters {
		before[cluster.Kind] = &cluster.Rate
		kinds[cluster.Kind] += 0
	}
	s.Clusters = []Cluster{}
	for kind := range kinds {
		cluster := Cluster{Kind: kind, Rate: rateOf(kinds[kind], s.Sessions), Previous: before[kind]}
		if cluster.recurs() {
			s.RecurringEvents += cluster.Events
		} else if cluster.Previous == nil {
			continue
		}
		if last.Measure != nil {
			cluster.Change = cluster.change()
		}
		s.Clusters = append(s.Clusters, cluster)
	}
	s.RecurringPerSession = rateOf(s.RecurringEvents, s.Sessions).PerSession
	slices.SortFunc(s.Clusters, func(a, b Cluster) int {
		return cmp.Or(b.Events-a.Events, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Folder, b.Folder), cmp.Compare(a.Reason, b.Reason))
	})
}

func (c Cluster) recurs() bool { return c.Events >= minCluster }

func (c Cluster) change() string {
	switch {
	case c.Previous == nil:
		return "new"
	case !c.recurs():
		return "resolved"
	case c.PerSession > c.Previous.PerSession:
		return "up"
	case c.PerSession < c.Previous.PerSession:
		return "down"
	}
	return "same"
}

func rateOf(events, sessions int) Rate {
	return Rate{Events: events, PerSession: math.Round(100*float64(events)/float64(max(sessions, 1))) / 100}
}

func kindOf(checkout git.Repo, entry Entry) Kind {
	file := relative(checkout, entry.File)
	if file == "" {
		// agent-starter put words of the command after its reason.
		reason, _, _ := strings.Cut(entry.Detail, " ")
		return Kind{Rule: entry.Rule, Reason: strings.TrimSuffix(reason, ":")}
	}
	segments := strings.Split(path.Dir(file), "/")
	return Kind{Rule: entry.Rule, Folder: path.Join(segments[:min(len(segments), 2)]...)}
}

// sessionKey takes each day as one session for lines that name none, as agent-starter's do not.
func (e Entry) sessionKey() string { return cmp.Or(e.Session, e.Time.UTC().Format(time.DateOnly)) }

// read returns no entries for a ledger that is absent or is not a plain file.
func read(path string) (entries []Entry, skipped int, err error) {
	if info, err := os.Lstat(path); errors.Is(err, fs.ErrPermission) {
		return nil, 0, err
	} else if err != nil || !info.Mode().IsRegular() {
		return nil, 0, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	for lines := bufio.NewReader(file); err == nil; {
		var line []byte
		line, err = lines.ReadBytes('\n')
		var entry Entry
		if line = trimText(line); json.Unmarshal(line, &entry) == nil && entry.Rule != "" && !entry.Time.IsZero() {
			entries = append(entries, entry)
		} else if len(line) > 0 {
			skipped++
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return entries, skipped, err
}

func trimText(text []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF"))) }
