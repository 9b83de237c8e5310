// Package stall is the guard stall-watch: it tells a parent of a subagent that has stopped making progress.
package stall

import (
	"cmp"
	"fmt"
	"time"

	"playbook/hooks"
	"playbook/hooks/internal/state"
	"playbook/hooks/internal/subagents"
)

const (
	scanEvery = 30 * time.Second
	// longestWait bounds the timeouts that are waited out, so that older transcripts need no more than a stat.
	longestWait = time.Hour
	maxNotes    = 10
	// finishedPerCall spreads the reading of a crowd of finished subagents over several calls.
	finishedPerCall = 5
)

// Check implements hooks.Guard.
func Check(call *hooks.Call) []hooks.Verdict {
	if call.Session == nil || call.AgentID != "" {
		return nil
	}
	switch call.Moment {
	case hooks.Start:
		if call.Resumed || call.Session.HasHistory() {
			state.Of(call, "resumed").ClaimEvery(0)
		}
	case hooks.BeforeTool, hooks.AfterTool:
		settings := call.Policy.Guards.StallWatch
		w := watch{call, hooks.Or(settings.Idle, 10*time.Minute), hooks.Or(settings.Grace, 90*time.Second), hooks.Or(settings.Repeat, 15*time.Minute)}
		if state.Of(call, "stall-scan").ClaimEvery(min(scanEvery, w.idle, w.grace)) {
			return w.scan()
		}
	}
	return nil
}

type watch struct {
	*hooks.Call
	idle, grace, repeat time.Duration
}

func (w watch) scan() (verdicts []hooks.Verdict) {
	from := w.Now.Add(-hooks.AbandonedAfter - max(w.idle, longestWait))
	// Subagents do not outlive the process that started them.
	if resumed, ok := state.Of(w.Call, "resumed").Time(); ok && resumed.After(from) {
		from = resumed
	}
	continueNextCall := func() { state.Of(w.Call, "stall-scan").Remove() }
	for agent := range subagents.Oldest(w.Call, "stall-survey", from, w.Now.Add(-min(w.idle, w.grace)), finishedPerCall, continueNextCall) {
		told := state.Of(w.Call, "stall-told", agent.ID)
		if at, ok := told.Time(); ok && w.Now.Sub(at) < w.repeat {
			continue
		}
		activity := agent.Inspect()
		if activity.Over {
			continue
		}
		if rule, problem := w.diagnose(agent, activity); rule != "" && told.ClaimEvery(w.repeat) {
			verdicts = append(verdicts, hooks.Verdict{Decision: hooks.Note, Rule: rule, Message: fmt.Sprintf(
				"Subagent %s (%s) %s. Look at its latest output; if it is stuck, stop it, then start it again with a narrower brief or do the work yourself.",
				agent.ID, cmp.Or(activity.Type, "default"), problem)})
		}
		if len(verdicts) == maxNotes {
			break
		}
	}
	return verdicts
}

// diagnose lets a call with a timeout use all of it, even where that is longer than the idle limit.
func (w watch) diagnose(agent hooks.Subagent, activity hooks.Activity) (rule, problem string) {
	if activity.Waiting != "" {
		if late := w.Now.Sub(activity.Due); late >= w.grace && late < w.grace+hooks.AbandonedAfter {
			return "unanswered-call", fmt.Sprintf("has had no answer to its %s call, %s past that call's timeout", activity.Waiting, late.Round(time.Second))
		}
	} else if silent := w.Now.Sub(agent.LastProgress); silent >= w.idle && silent < w.idle+hooks.AbandonedAfter {
		return "no-progress", fmt.Sprintf("has made no progress for %s", silent.Round(time.Second))
	}
	return "", ""
}
