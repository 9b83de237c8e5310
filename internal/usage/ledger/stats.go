package ledger

import (
	"cmp"
	"math"
	"time"

	"playbook/internal/fault"
	"playbook/internal/git"
)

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

	readAt           time.Time
	eventsThatSecond int64 // as in a snapshot
}

// Measure is the figures that one reflection is compared with the next by.
type Measure struct {
	Events              int     `json:"events_window"`
	Sessions            int     `json:"sessions"`
	RecurringEvents     int     `json:"recurring_events"`
	RecurringPerSession float64 `json:"recurring_per_session"`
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
		Since:        last.Taken.Truncate(time.Second),
		EventsTotal:  len(entries),
		ByRule:       map[string]int{},
		ByFolder:     map[string]int{},
		Previous:     last.Measure,
		Trend:        trendOf(entries, now),
		SkippedLines: skipped,
		readAt:       now,
	}
	alreadyCounted := last.EventsThatSecond
	if since != nil {
		stats.Since = *since
		alreadyCounted = 0
	}
	eventsByKind := map[Kind]int{}
	sessions := map[string]bool{}
	for _, entry := range entries {
		if entry.Time.Unix() == now.Unix() {
			stats.eventsThatSecond++
		}
		if entry.Time.Before(stats.Since) {
			continue
		}
		if entry.Time.Equal(stats.Since) && alreadyCounted > 0 {
			alreadyCounted--
			continue
		}
		kind := kindOf(checkout, entry)
		eventsByKind[kind]++
		sessions[entry.sessionKey()] = true
		stats.Events++
		stats.ByRule[entry.Rule]++
		if kind.Folder != "" {
			stats.ByFolder[kind.Folder]++
		}
	}
	stats.Sessions = len(sessions)
	stats.addClusters(eventsByKind, last)
	return stats, nil
}

func rateOf(events, sessions int) Rate {
	hundredths := math.Round(100 * float64(events) / float64(max(sessions, 1)))
	return Rate{Events: events, PerSession: hundredths / 100}
}

// sessionKey takes each day as one session for lines that name none, as agent-starter's do not.
func (e Entry) sessionKey() string { return cmp.Or(e.Session, e.Time.UTC().Format(time.DateOnly)) }
