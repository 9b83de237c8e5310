package subagents

import (
	"iter"
	"slices"
	"testing"
	"time"

	"playbook/hooks"
)

type session struct {
	hooks.Session
	progress map[string]time.Time
	over     map[string]bool
}

func (s session) Subagents(_, _ time.Time) iter.Seq[hooks.Subagent] {
	return func(yield func(hooks.Subagent) bool) {
		for id, at := range s.progress {
			if !yield(hooks.Subagent{ID: id, LastProgress: at, Inspect: func() hooks.Activity { return hooks.Activity{Over: s.over[id]} }}) {
				return
			}
		}
	}
}

func TestAFinishedSubagentIsReadOnceUntilItWakes(t *testing.T) {
	start := time.Now()
	s := session{progress: map[string]time.Time{"done": start, "stuck": start}, over: map[string]bool{"done": true}}
	call := &hooks.Call{Event: hooks.Event{SessionID: "s", Session: s}, StateDir: t.TempDir(), Now: start}
	expect := func(want ...string) {
		t.Helper()
		call.Now = call.Now.Add(time.Minute)
		var read []string
		for agent := range Unfinished(call, "test", start, call.Now) {
			agent.Inspect()
			read = append(read, agent.ID)
		}
		if slices.Sort(read); !slices.Equal(read, want) {
			t.Errorf("read %v, want %v", read, want)
		}
	}
	expect("done", "stuck")
	expect("stuck")
	s.progress["done"], s.over["done"], s.over["stuck"] = call.Now, false, true
	expect("done", "stuck")
	expect("done")
}

func TestACrowdIsReadInBatchesAndNobodyIsMissed(t *testing.T) {
	start := time.Now()
	s := session{progress: map[string]time.Time{}, over: map[string]bool{}}
	for id, second := range map[string]time.Duration{"a": 1, "stuck": 2, "b": 3, "b-twin": 3, "c": 4, "d": 5, "e": 6} {
		s.progress[id], s.over[id] = start.Add(second*time.Second), id != "stuck"
	}
	call := &hooks.Call{Event: hooks.Event{SessionID: "s", Session: s}, StateDir: t.TempDir(), Now: start.Add(time.Minute)}
	for _, want := range [][]string{{"(cut)", "a", "b", "b-twin", "stuck"}, {"(cut)", "c", "d", "stuck"}, {"e", "stuck"}, {"stuck"}} {
		var read []string
		for agent := range Oldest(call, "test", start, call.Now, 2, func() { read = append(read, "(cut)") }) {
			agent.Inspect()
			read = append(read, agent.ID)
		}
		if slices.Sort(read); !slices.Equal(read, want) {
			t.Errorf("read %v, want %v", read, want)
		}
	}
}
