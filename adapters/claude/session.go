package claude

import "playbook/internal/machine"

// session implements hooks.Session.
type session struct {
	machine    machine.Machine
	transcript string // the parent's, also inside a subagent
	cwd        string
	agentID    string
	toolUseID  string
	eventName  string
	unfinished bool // the command went to the background or was interrupted
}

// Succeeded implements hooks.Session. A failing command fires an event of its own.
func (s *session) Succeeded() (succeeded, known bool) {
	if s.eventName == "PostToolUse" && !s.unfinished {
		return true, true
	}
	return false, s.eventName == "PostToolUseFailure"
}
