package ledger

import (
	"slices"
	"time"
)

const maxPeriods = 12

// Trend is the ledger's latest days or, once it is older than that, its latest weeks.
type Trend struct {
	Unit    string   `json:"unit"`
	Periods []Period `json:"periods"`
}

// Period is one day, or one week from a Monday, in local time.
type Period struct {
	Start string `json:"start"`
	Rate
	Sessions int `json:"sessions"`
}

func trendOf(entries []Entry, now time.Time) Trend {
	trend := Trend{Unit: "day", Periods: []Period{}}
	if len(entries) == 0 {
		return trend
	}
	first := slices.MinFunc(entries, func(a, b Entry) int { return a.Time.Compare(b.Time) }).Time
	start := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	days := 1
	if first.Before(start.AddDate(0, 0, 1-maxPeriods)) {
		sinceMonday := (int(start.Weekday()) + 6) % 7
		start = start.AddDate(0, 0, -sinceMonday)
		days = 7
		trend.Unit = "week"
	}
	// Go back from the end of the present period.
	end := start.AddDate(0, 0, days)
	for len(trend.Periods) < maxPeriods && end.After(first) {
		start = end.AddDate(0, 0, -days)
		trend.Periods = append(trend.Periods, periodOf(entries, start, end))
		end = start
	}
	slices.Reverse(trend.Periods)
	return trend
}

func periodOf(entries []Entry, start, end time.Time) Period {
	events := 0
	sessions := map[string]bool{}
	for _, entry := range entries {
		if !entry.Time.Before(start) && entry.Time.Before(end) {
			events++
			sessions[entry.sessionKey()] = true
		}
	}
	return Period{Start: start.Format(time.DateOnly), Rate: rateOf(events, len(sessions)), Sessions: len(sessions)}
}
