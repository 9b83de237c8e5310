package run

import (
	"slices"
	"strconv"
	"time"

	"playbook/hooks"
	"playbook/hooks/internal/state"
)

// Entry is the kind of hook entry that calls the guards. One session may have all of them.
type Entry string

// The entries. Each stands down for those before it.
const (
	UserEntry    Entry = "user"
	ProjectEntry Entry = "project"
	PluginEntry  Entry = "plugin"
)

// A harness starts the entries for one event at about the same time.
const (
	markWait  = 500 * time.Millisecond
	markPoll  = 5 * time.Millisecond
	startSkew = 2 * time.Second
)

// standsDown reports whether another entry judges this call.
//
// That an entry is installed does not show that it runs: the caller may read only the project's settings, or may not
// trust the user's. So each entry leaves a mark in the session for each event, and only such a mark counts.
func (r *Runtime) standsDown(event hooks.Event) bool {
	call := &hooks.Call{Event: event, StateDir: r.StateDir, Now: r.Now}
	leaveMark(call, r.entry)
	if len(r.preferred) == 0 || event.SessionID == "" {
		return false
	}
	// A resumed session may have been started with other settings, so older marks do not count.
	started, _ := markOf(call, r.entry, hooks.Start).Time()
	hasRun := func(other Entry) bool {
		marked, exists := markOf(call, other, event.Moment).Time()
		return exists && marked.After(started.Add(-startSkew))
	}
	waited := state.Of(call, "waited-"+string(r.entry))
	for !slices.ContainsFunc(r.preferred, hasRun) {
		if _, hasWaited := waited.Time(); hasWaited {
			return false
		}
		if time.Since(r.Now) > markWait {
			waited.Claim() // A session is held up only once.
			return false
		}
		time.Sleep(markPoll)
	}
	return true
}

func leaveMark(call *hooks.Call, entry Entry) {
	if call.Moment == hooks.Start {
		for moment := hooks.Start; moment <= hooks.Stop; moment++ {
			markOf(call, entry, moment).Remove()
		}
	}
	markOf(call, entry, call.Moment).Claim()
}

func markOf(call *hooks.Call, entry Entry, moment hooks.Moment) state.Entry {
	return state.Of(call, "entry-"+string(entry)+"-"+strconv.Itoa(int(moment)))
}
