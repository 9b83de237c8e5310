// Package subagents lists a session's subagents at a cost of one stat for each that is known to have finished.
package subagents

import (
	"iter"
	"slices"
	"time"

	"playbook/hooks"
	"playbook/hooks/state"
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
		entry := state.Of(call, name)
		last := state.Last[survey](entry)
		next := survey{Through: slices.MinFunc([]time.Time{to, call.Now.Add(-clockLag)}, time.Time.Compare)}
		learned := false
		for agent := range call.Session.Subagents(from, to) {
			if !agent.LastProgress.After(last.Through) && !slices.Contains(last.Open, agent.ID) {
				continue
			}
			inspect, over := agent.Inspect, false
			agent.Inspect = func() hooks.Activity {
				activity := inspect()
				over = activity.Over
				return activity
			}
			if !yield(agent) {
				return
			}
			if learned = learned || over; !over {
				next.Open = append(next.Open, agent.ID)
			}
		}
		if learned {
			entry.Replace(next)
		}
	}
}
