// Package readfirst is the guard that stops an agent from overwriting a file which it has not read.
package readfirst

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"playbook/hooks"
	"playbook/hooks/internal/code"
	"playbook/hooks/internal/state"
	"playbook/hooks/shell"
)

// A file that changed this shortly before one of the agent's commands ended may be that command's work.
const commandTime = 2 * time.Minute

// Check implements hooks.Guard.
func Check(call *hooks.Call) []hooks.Verdict {
	// Only a session that has been watched from its start is known not to have read a file.
	watched, seen := state.Of(call, "watched"), state.Of(call, "seen")
	switch call.Moment {
	case hooks.Start:
		if call.Resumed {
			watched.Remove()
		} else if call.Session == nil || !call.Session.HasHistory() {
			watched.Claim()
		}
	case hooks.AfterTool:
		if s := sight(call); !s.isEmpty() && !seen.Append(s) {
			watched.Remove()
		}
	case hooks.BeforeTool:
		m := memory{Call: call, watched: watched, seen: seen}
		return m.judge()
	}
	return nil
}

type memory struct {
	*hooks.Call
	watched, seen state.Entry
	current       sighting // what the earlier parts of this very command read
	verdicts      []hooks.Verdict
}

func (m *memory) judge() []hooks.Verdict {
	m.judgeEdits(m.Edits)
	commands := shell.Of(m.Call).Commands
	sighted := 0
	for i, cmd := range commands {
		if edits := code.EditsBy(cmd); len(edits) > 0 {
			for ; sighted < i; sighted++ {
				m.current.addCommand(commands[sighted], "")
			}
			m.judgeEdits(edits)
		}
	}
	return m.verdicts
}

func (m *memory) judgeEdits(edits []hooks.FileEdit) {
	for _, edit := range edits {
		switch {
		case edit.Whole:
			m.require(edit.Path, "overwrite")
		case !edit.Deleted && m.Policy.Guards.ReadFirst.Strict:
			m.require(edit.Path, "edit")
		}
		if edit.MovedTo != "" && edit.MovedTo != edit.Path {
			m.require(edit.MovedTo, "overwrite")
		}
	}
}

func (m *memory) require(path, verb string) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return
	}
	if since, watched := m.watched.Time(); watched && !m.mayKnow(path, info, since) {
		m.verdicts = append(m.verdicts, hooks.Verdict{Decision: hooks.Deny, Rule: "unread-" + verb, File: path, Message: fmt.Sprintf(
			"Stopped the %s of %s, because you have not read it in this session and could lose what it holds. Read it, then try again.",
			verb, code.Name(m.Call, path))})
	}
}

func (m *memory) mayKnow(path string, info fs.FileInfo, since time.Time) bool {
	sightings := append(slices.Clip(hooks.Once(m.Call, func() []sighting { return state.Records[sighting](m.seen) })), m.current)
	changed := info.ModTime()
	if slices.ContainsFunc(sightings, func(s sighting) bool {
		return slices.Contains(s.Paths, path) ||
			slices.ContainsFunc(s.Patterns, func(pattern string) bool { return shell.Match(pattern, path) || pattern == path }) ||
			changed.After(since) && changed.Before(s.Ran) && s.Ran.Sub(changed) < commandTime
	}) {
		return true
	}
	// The file may have been read under another name: through a link, or in another letter case.
	tried := map[string]bool{}
	for _, s := range sightings {
		for _, other := range s.Paths {
			if tried[other] {
				continue
			}
			tried[other] = true
			if otherInfo, err := os.Stat(other); err == nil && os.SameFile(info, otherInfo) {
				return true
			}
		}
	}
	return m.Session != nil && m.Session.Showed(path)
}
