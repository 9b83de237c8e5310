// Package subagents lists a session's subagents at a cost of one stat for each that is known to have finished.
//
// Only reading a subagent's transcript tells whether it is over. So each listing leaves a survey of what was learnt in
// the session's state, and the next listing under the same name skips the subagents that the survey shows to be over.
package subagents

import (
	"iter"
	"slices"
	"time"

	"playbook/hooks"
	"playbook/hooks/internal/state"
)

// File times come from a clock that lags, by seconds on some file systems.
const clockLag = 2 * time.Second

// A survey says that every subagent with no progress after Through is over, except the Open ones.
// One that is woken again makes progress, and so is looked at again.
type survey struct {
	Through time.Time `json:"through"`
	Open    []string  `json:"open,omitempty"`
}

// Unfinished is Session.Subagents without those that an earlier call under the same name found to be over.
func Unfinished(call *hooks.Call, name string, from, to time.Time) iter.Seq[hooks.Subagent] {
	return func(yield func(hooks.Subagent) bool) {
		s := newSurveyor(call, name)
		for agent := range call.Session.Subagents(from, to) {
			if !s.isKnownOver(agent) && !s.offer(agent, yield) {
				return
			}
		}
		s.save(to)
	}
}

// Oldest is Unfinished with the longest silent first. Once it has found a batch of them to be over, it calls onCut and
// leaves the rest to the next call under the same name.
func Oldest(call *hooks.Call, name string, from, to time.Time, batch int, onCut func()) iter.Seq[hooks.Subagent] {
	return func(yield func(hooks.Subagent) bool) {
		s := newSurveyor(call, name)
		agents := slices.Collect(call.Session.Subagents(from, to))
		agents = slices.DeleteFunc(agents, s.isKnownOver)
		slices.SortFunc(agents, func(a, b hooks.Subagent) int { return a.LastProgress.Compare(b.LastProgress) })
		reached := s.previous.Through
		for _, agent := range agents {
			// A survey ends at a time, so it cannot be cut between two subagents that have the same one.
			isLater := agent.LastProgress.After(reached)
			if isLater && s.foundOver >= batch {
				if s.save(reached) {
					onCut()
				}
				return
			}
			if isLater {
				reached = agent.LastProgress
			}
			if !s.offer(agent, yield) {
				return
			}
		}
		s.save(to)
	}
}

// A surveyor takes the next survey.
type surveyor struct {
	entry     state.Entry
	now       time.Time
	previous  survey
	open      []string
	foundOver int
}

func newSurveyor(call *hooks.Call, name string) *surveyor {
	entry := state.Of(call, name)
	return &surveyor{entry: entry, now: call.Now, previous: state.Last[survey](entry)}
}

func (s *surveyor) isKnownOver(agent hooks.Subagent) bool {
	return !agent.LastProgress.After(s.previous.Through) && !slices.Contains(s.previous.Open, agent.ID)
}

// offer yields a subagent, and notes what the caller's inspection showed. One that is not inspected stays open.
func (s *surveyor) offer(agent hooks.Subagent, yield func(hooks.Subagent) bool) bool {
	var activity hooks.Activity
	inspect := agent.Inspect
	agent.Inspect = func() hooks.Activity {
		activity = inspect()
		return activity
	}
	more := yield(agent)
	if activity.Over {
		s.foundOver++
	} else {
		s.open = append(s.open, agent.ID)
	}
	return more
}

// save keeps the survey if it found any subagent to be over, and reports whether it did.
func (s *surveyor) save(through time.Time) bool {
	latest := s.now.Add(-clockLag)
	if through.After(latest) {
		through = latest
	}
	return s.foundOver > 0 && s.entry.Replace(survey{Through: through, Open: s.open})
}
