package hooks

import (
	"iter"
	"time"
)

// Session answers from the harness's own records what a payload does not say.
// No answer reads more than a bounded part of a transcript.
type Session interface {
	// Succeeded reports whether the event's shell command has ended with status 0.
	Succeeded() (succeeded, known bool)
	// HasHistory reports whether the agent has already worked in this conversation.
	HasHistory() bool
	// Showed reports whether the harness recently showed the agent a file, as it does with one that the user attaches.
	Showed(path string) bool
	// Subagents lists the session's subagents whose last progress lies between the two times.
	// If the listing cannot tell whose they are, it includes other sessions, which Inspect reports as over.
	Subagents(from, to time.Time) iter.Seq[Subagent]
	// StopListsAgents reports whether Event.AgentsRunning can be relied on.
	StopListsAgents() bool
	// SkillBytes is the size of the skills that an agent's definition puts into its context.
	SkillBytes(agentType string) int
	// EnforcesReadOnly reports whether the harness itself keeps a read-only agent from editing.
	EnforcesReadOnly() bool
}

// AbandonedAfter is how long a subagent can be overdue before it counts as gone rather than stalled.
const AbandonedAfter = time.Hour

// Subagent is what a file listing says of a subagent.
type Subagent struct {
	ID           string
	LastProgress time.Time
	// Inspect reads the end of its records.
	Inspect func() Activity
}

// Activity is what a subagent is doing.
type Activity struct {
	Type    string
	Over    bool      // it finished or was interrupted
	Waiting string    // the tool of an unanswered call that has a timeout; of several, the one due last
	Due     time.Time // when that timeout ends
}

// Await notes an unanswered call.
func (a *Activity) Await(tool string, due time.Time) {
	if due.After(a.Due) {
		a.Waiting = tool
		a.Due = due
	}
}
