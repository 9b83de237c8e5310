package run

import (
	"slices"
	"strconv"
	"time"

	"playbook/hooks"
	"playbook/hooks/internal/state"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

// entry is the kind of hook entry that calls the guards. One session may have all of them.
type entry string

// The entries. Each stands down for those before it, so that a call is judged once.
const (
	userEntry    entry = "user"
	projectEntry entry = "project"
	pluginEntry  entry = "plugin"
)

// A harness starts the entries for one event at about the same time.
const (
	markWait  = 500 * time.Millisecond
	markPoll  = 5 * time.Millisecond
	startSkew = 2 * time.Second
)

func entryOf(args []string) entry {
	switch {
	case slices.Contains(args, "--plugin"):
		return pluginEntry
	case slices.Contains(args, "--project"):
		return projectEntry
	}
	return userEntry
}

// calledBy prepares the runtime for a call from one of a harness's entries.
func (r *Runtime) calledBy(adapter harness.Adapter, caller entry) {
	r.entry = caller
	if caller != userEntry && r.hasUserEntries(adapter) {
		r.preferred = append(r.preferred, userEntry)
	}
	project := r.JoinProject(sessionDir(adapter, r.Machine), caller == projectEntry)
	if caller != pluginEntry || project == nil {
		return
	}
	// A plugin is the user's own, so it does not give way to guards that the project has loosened.
	if r.Installed || !project.Loosens() {
		r.preferred = append(r.preferred, projectEntry)
	}
}

// hasUserEntries reports whether the user's own install guards a harness, in the folder that the harness uses now.
func (r *Runtime) hasUserEntries(adapter harness.Adapter) bool {
	guarded := r.Policy.Guarded[adapter.Name]
	if guarded == "" {
		return false
	}
	dir := adapter.Dir(r.Machine)
	sameFolder := fsutil.SamePlace(guarded, dir)
	return sameFolder && fsutil.Exists(r.Machine.Own.Binary())
}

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
	hasRun := func(other entry) bool {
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

// leaveMark notes that an entry has run at this moment. A start clears the marks of before a resume.
func leaveMark(call *hooks.Call, caller entry) {
	if call.Moment == hooks.Start {
		for moment := hooks.Start; moment <= hooks.Stop; moment++ {
			markOf(call, caller, moment).Remove()
		}
	}
	markOf(call, caller, call.Moment).Claim()
}

func markOf(call *hooks.Call, caller entry, moment hooks.Moment) state.Entry {
	return state.Of(call, "entry-"+string(caller)+"-"+strconv.Itoa(int(moment)))
}
