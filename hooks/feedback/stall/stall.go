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
			state.Of(call, "resumed").ClaimEvery(0) // sets its time to now
		}
	case hooks.BeforeTool, hooks.AfterTool:
		settings := call.Policy.Guards.StallWatch
		w := watch{
			Call:   call,
			idle:   hooks.SettingOr(settings.Idle, 10*time.Minute),
			grace:  hooks.SettingOr(settings.Grace, 90*time.Second),
			repeat: hooks.SettingOr(settings.Repeat, 15*time.Minute),
		}
		return w.scan()
	}
	return nil
}

// A watch is a call, with the limits of hooks.StallWatchSettings.
type watch struct {
	*hooks.Call
	idle, grace, repeat time.Duration
}

func (w watch) scan() (verdicts []hooks.Verdict) {
	scanned := state.Of(w.Call, "stall-scan")
	if !scanned.ClaimEvery(min(scanEvery, w.idle, w.grace)) {
		return nil
	}
	from := w.Now.Add(-hooks.AbandonedAfter - max(w.idle, longestWait))
	to := w.Now.Add(-min(w.idle, w.grace))
	// Subagents do not outlive the process that started them.
	if resumed, ok := state.Of(w.Call, "resumed").Time(); ok && resumed.After(from) {
		from = resumed
	}
	continueNextCall := func() { scanned.Remove() }
	for agent := range subagents.Oldest(w.Call, "stall-survey", from, to, finishedPerCall, continueNextCall) {
		reported := state.Of(w.Call, "stall-told", agent.ID)
		if at, ok := reported.Time(); ok && w.Now.Sub(at) < w.repeat {
			continue
		}
		activity := agent.Inspect()
		rule, problem := w.diagnose(agent, activity)
		if rule == "" || !reported.ClaimEvery(w.repeat) {
			continue
		}
		verdicts = append(verdicts, hooks.Notef(rule,
			"Subagent %s (%s) %s. Look at its latest output; if it is stuck, stop it,"+
				" then start it again with a narrower brief or do the work yourself.",
			agent.ID, cmp.Or(activity.Type, "default"), problem))
		if len(verdicts) == maxNotes {
			break
		}
	}
	return verdicts
}

// diagnose lets a call with a timeout use all of it, even where that is longer than the idle limit.
func (w watch) diagnose(agent hooks.Subagent, activity hooks.Activity) (rule, problem string) {
	late := w.Now.Sub(activity.Due)
	silent := w.Now.Sub(agent.LastProgress)
	switch {
	case activity.Over:
		return "", ""
	case activity.Waiting != "" && isStalled(late, w.grace):
		return "unanswered-call", fmt.Sprintf("has had no answer to its %s call, %s past that call's timeout",
			activity.Waiting, late.Round(time.Second))
	case activity.Waiting == "" && isStalled(silent, w.idle):
		return "no-progress", fmt.Sprintf("has made no progress for %s", silent.Round(time.Second))
	}
	return "", ""
}

// isStalled reports whether a wait is past its limit, but not so far that the subagent counts as gone.
func isStalled(wait, limit time.Duration) bool {
	return limit <= wait && wait < limit+hooks.AbandonedAfter
}
