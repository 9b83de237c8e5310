package claude

import (
	"strconv"

	"playbook/adapters/internal/logtail"
	"playbook/internal/machine"
)

// session implements hooks.Session.
type session struct {
	machine    machine.Machine
	transcript string // the parent's, also inside a subagent
	cwd        string
	eventName  string
	unfinished bool // the command went to the background or was interrupted
}

// Succeeded implements hooks.Session. A failing command fires an event of its own.
func (s *session) Succeeded() (succeeded, known bool) {
	return s.eventName == "PostToolUse" && !s.unfinished, true
}

// HasHistory implements hooks.Session.
func (s *session) HasHistory() bool {
	return logtail.Contains(s.transcript, `"assistant"`, `"compact_boundary"`)
}

// Showed implements hooks.Session. No hook fires for an @file in a prompt.
func (s *session) Showed(path string) bool {
	return logtail.Contains(s.transcript, `"filePath":`+strconv.Quote(path))
}

// StopListsAgents implements hooks.Session.
func (*session) StopListsAgents() bool { return true }

// EnforcesReadOnly implements hooks.Session. An agent is offered only the tools that it declares.
func (*session) EnforcesReadOnly() bool { return true }
