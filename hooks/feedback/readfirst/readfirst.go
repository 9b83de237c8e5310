// Package readfirst is the guard that stops an agent from overwriting a file which it has not read.
//
// After each tool call it records a sighting: the files that the call showed the agent, or may have. Before an edit it
// looks for the file among the sightings. In doubt, a file counts as read.
package readfirst

import (
	"io/fs"
	"os"
	"slices"
	"time"

	"playbook/hooks"
	"playbook/hooks/internal/code"
	"playbook/hooks/internal/state"
	"playbook/hooks/shell"
)

// watched marks a session whose sightings are complete. Only such a session is known not to have read a file.
func watched(call *hooks.Call) state.Entry { return state.Of(call, "watched") }

func sightingLog(call *hooks.Call) state.Entry { return state.Of(call, "seen") }

// Check implements hooks.Guard.
func Check(call *hooks.Call) []hooks.Verdict {
	switch call.Moment {
	case hooks.Start:
		if call.Resumed {
			watched(call).Remove()
		} else if call.Session == nil || !call.Session.HasHistory() {
			watched(call).Claim()
		}
	case hooks.AfterTool:
		seen := sightingOf(call)
		if !seen.isEmpty() && !sightingLog(call).Append(seen) {
			watched(call).Remove()
		}
	case hooks.BeforeTool:
		return checkCall(call)
	}
	return nil
}

func checkCall(call *hooks.Call) []hooks.Verdict {
	c := checker{Call: call}
	c.checkEdits(call.Edits)
	commands := shell.Of(call).Commands
	added := 0 // the commands before this one are in c.current
	for i, cmd := range commands {
		edits := code.EditsBy(cmd)
		if len(edits) == 0 {
			continue
		}
		for _, earlier := range commands[added:i] {
			c.current.addCommand(earlier, "")
		}
		added = i
		c.checkEdits(edits)
	}
	return c.verdicts
}

// A checker collects the verdicts on one call's edits.
type checker struct {
	*hooks.Call
	current  sighting // what the earlier parts of this very command line read
	verdicts []hooks.Verdict
}

func (c *checker) checkEdits(edits []hooks.FileEdit) {
	for _, edit := range edits {
		switch {
		case edit.Whole:
			c.requireRead(edit.Path, "overwrite")
		case !edit.Deleted && c.Policy.Guards.ReadFirst.Strict:
			c.requireRead(edit.Path, "edit")
		}
		if edit.FinalPath() != edit.Path {
			c.requireRead(edit.MovedTo, "overwrite")
		}
	}
}

func (c *checker) requireRead(path, verb string) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return
	}
	sessionStart, isWatched := watched(c.Call).Time()
	if !isWatched || c.mayKnow(path, info, sessionStart) {
		return
	}
	denial := hooks.Denyf("unread-"+verb,
		"Stopped the %s of %s, because you have not read it in this session and could lose what it holds."+
			" Read it, then try again.", verb, code.Name(c.Call, path))
	c.verdicts = append(c.verdicts, denial.About(path))
}

// mayKnow reports whether the agent may have read the file, or written it.
func (c *checker) mayKnow(path string, info fs.FileInfo, sessionStart time.Time) bool {
	recorded := hooks.Once(c.Call, func() []sighting { return state.Records[sighting](sightingLog(c.Call)) })
	changedInSession := info.ModTime().After(sessionStart)
	var paths []string
	for _, seen := range append(slices.Clip(recorded), c.current) {
		if seen.names(path) || changedInSession && seen.mayHaveWritten(info) {
			return true
		}
		paths = append(paths, seen.Paths...)
	}
	// The file may have been read under another name: through a link, or in another letter case.
	slices.Sort(paths)
	for _, other := range slices.Compact(paths) {
		if otherInfo, err := os.Stat(other); err == nil && os.SameFile(info, otherInfo) {
			return true
		}
	}
	return c.Session != nil && c.Session.Showed(path)
}
