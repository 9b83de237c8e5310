package audit

import (
	"hash/maphash"
	"strings"
	"time"

	"playbook/internal/credential"
	"playbook/internal/harness"
)

const (
	// A longer gap within a turn is a prompt that nobody answered or a sleeping machine, so it counts as this much.
	maxGap        = 10 * time.Minute
	maxLabelRunes = 120
)

// tally counts the steps of one transcript.
type tally struct {
	*auditor
	session *Session
	last    time.Time        // of the latest step
	calls   recent[*Call]    // by tool and input
	open    recent[openCall] // the calls that await their result, by id
}

type openCall struct {
	call    *Call
	started time.Time
}

// count adds a step, unless it is outside the period or has been counted. Each countX reports whether it was new.
func (t *tally) count(step harness.Step) {
	if step.Time.IsZero() || step.Time.Before(t.Since) {
		return
	}
	fresh := false
	switch step.Kind {
	case harness.Prompted:
		fresh = t.countPrompt(step)
	case harness.Answered:
		fresh = t.countReply(step)
	case harness.Called:
		fresh = t.countCall(step)
	case harness.Returned:
		fresh = t.countResult(step)
	}
	if fresh {
		t.countTime(step)
	}
}

func (t *tally) countTime(step harness.Step) {
	s := t.session
	switch {
	case s.Start.IsZero():
		s.Start = step.Time
		s.Dir = step.Dir
		if step.Subagent {
			s.Subagents = 1
		} else {
			s.Sessions = 1
		}
	case step.Time.Before(t.last):
		return
	case step.Kind != harness.Prompted && !step.Subagent:
		s.WorkingSeconds += Seconds(min(step.Time.Sub(t.last), maxGap))
	}
	t.last = step.Time
}

// firstSight reports whether no transcript so far has held this very step.
func (t *tally) firstSight(step harness.Step) bool {
	type identity struct {
		id, dir string
		time    int64
	}
	key := maphash.Comparable(t.seed, identity{step.ID, step.Dir, step.Time.UnixNano()})
	_, seen := t.counted.get(key)
	t.counted.put(key, 0)
	return !seen
}

func (t *tally) countPrompt(step harness.Step) bool {
	if step.Subagent { // its brief is not a turn of the user's
		return true
	}
	fresh := t.firstSight(step)
	if fresh {
		t.session.Turns++
	}
	return fresh
}

// countReply counts a reply's tokens once. Its later records may show more output than its first.
func (t *tally) countReply(step harness.Step) bool {
	tokens := step.Tokens
	if step.ID != "" {
		key := maphash.String(t.seed, step.ID)
		if output, seen := t.counted.get(key); seen {
			if tokens.Output <= output {
				return false
			}
			tokens = harness.Tokens{Output: tokens.Output - output}
		}
		t.counted.put(key, step.Tokens.Output)
	}
	t.session.Tokens.Add(tokens)
	return true
}

func (t *tally) countCall(step harness.Step) bool {
	if !t.firstSight(step) {
		return false
	}
	if t.tools[step.Tool] == nil {
		t.tools[step.Tool] = &Tool{Name: step.Tool}
		t.Tools = append(t.Tools, t.tools[step.Tool])
	}
	key := maphash.String(t.seed, step.Tool+"\x00"+step.Input)
	call, ok := t.calls.get(key)
	if !ok {
		call = &Call{key: key, Tool: step.Tool, Label: step.Label, Transcript: t.session.Transcript}
	}
	t.calls.put(key, call)
	t.open.put(maphash.String(t.seed, step.ID), openCall{call, step.Time})
	for _, outcomes := range t.outcomesOf(call) {
		outcomes.Calls++
	}
	if call.Calls >= minRepeats {
		t.Repeated = rankCall(t.Repeated, call, func(c *Call) int64 { return int64(c.Calls) })
	}
	return true
}

func (t *tally) countResult(step harness.Step) bool {
	key := maphash.String(t.seed, step.ID)
	open, _ := t.open.get(key)
	if open.call == nil {
		return false
	}
	t.open.put(key, openCall{})
	t.tools[open.call.Tool].Seconds += Seconds(max(step.Time.Sub(open.started), 0))
	for _, outcomes := range t.outcomesOf(open.call) {
		if step.Denied {
			outcomes.Denied++
		} else if step.Failed {
			outcomes.Failures++
		}
	}
	if open.call.Failures > 0 {
		t.Failing = rankCall(t.Failing, open.call, func(c *Call) int64 { return int64(c.Failures) })
	}
	return true
}

// outcomesOf gives the counters that a call adds to: its own, its tool's and its session's.
func (t *tally) outcomesOf(call *Call) [3]*Outcomes {
	return [3]*Outcomes{&call.Outcomes, &t.tools[call.Tool].Outcomes, &t.session.Outcomes}
}

// displayLabel masks before it shortens, since half a credential would not be recognised.
func displayLabel(label string) string {
	runes := []rune(strings.Join(strings.Fields(credential.Mask(label)), " "))
	if len(runes) > maxLabelRunes {
		return string(runes[:maxLabelRunes-1]) + "…"
	}
	return string(runes)
}
