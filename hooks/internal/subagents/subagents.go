// Package subagents lists a session's subagents at a cost of one stat for each that is known to have finished.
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

// Unsettled is Session.Subagents without those that an earlier call under the same name found to be over.
func Unsettled(call *hooks.Call, name string, from, to time.Time) iter.Seq[hooks.Subagent] {
	return func(yield func(hooks.Subagent) bool) {
		s := begin(call, name)
		for agent := range call.Session.Subagents(from, to) {
			if s.isUnsettled(agent) && !s.offer(agent, yield) {
				return
			}
		}
		s.save(to)
	}
}

// Oldest is Unsettled with the longest silent first, in batches: after finding that many to be over, it calls cut and
// leaves the rest to the next call under the same name.
func Oldest(call *hooks.Call, name string, from, to time.Time, batch int, cut func()) iter.Seq[hooks.Subagent] {
	return func(yield func(hooks.Subagent) bool) {
		s := begin(call, name)
		var agents []hooks.Subagent
		for agent := range call.Session.Subagents(from, to) {
			if s.isUnsettled(agent) {
				agents = append(agents, agent)
			}
		}
		slices.SortFunc(agents, func(a, b hooks.Subagent) int { return a.LastProgress.Compare(b.LastProgress) })
		reached := s.last.Through
		for _, agent := range agents {
			// A survey cannot end between two of the same time.
			if agent.LastProgress.After(reached) {
				if s.over >= batch {
					if s.save(reached) {
						cut()
					}
					return
				}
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
	entry state.Entry
	now   time.Time
	last  survey
	open  []string
	over  int
}

func begin(call *hooks.Call, name string) *surveyor {
	entry := state.Of(call, name)
	return &surveyor{entry: entry, now: call.Now, last: state.Last[survey](entry)}
}

func (s *surveyor) isUnsettled(agent hooks.Subagent) bool {
	return agent.LastProgress.After(s.last.Through) || slices.Contains(s.last.Open, agent.ID)
}

// offer yields a subagent, and notes what its inspection showed.
func (s *surveyor) offer(agent hooks.Subagent, yield func(hooks.Subagent) bool) bool {
	inspect, over := agent.Inspect, false
	agent.Inspect = func() hooks.Activity {
		activity := inspect()
		over = activity.Over
		return activity
	}
	more := yield(agent)
	if over {
		s.over++
	} else {
		s.open = append(s.open, agent.ID)
	}
	return more
}

// save reports whether there was anything to learn, and it was kept.
func (s *surveyor) save(through time.Time) bool {
	through = slices.MinFunc([]time.Time{through, s.now.Add(-clockLag)}, time.Time.Compare)
	return s.over > 0 && s.entry.Replace(survey{Through: through, Open: s.open})
}
