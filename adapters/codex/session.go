package codex

import "playbook/internal/machine"

// session implements hooks.Session.
type session struct {
	machine    machine.Machine
	transcript string // the child's inside a subagent; empty under --ephemeral
	cwd        string
	agentID    string
	toolUseID  string
	eventName  string
}

// Succeeded implements hooks.Session. The payload carries no exit status.
func (s *session) Succeeded() (succeeded, known bool) { return false, false }
