package harness

import (
	"time"

	"playbook/hooks"
	"playbook/internal/machine"
)

// Dialect is how a harness calls the guards.
type Dialect struct {
	// Entries lists the hook entries to register, one per event. They never depend on the policy.
	Entries []GuardEntry
	// Decode reads one payload. The reply is nil for a payload that no guard cares about.
	Decode func(payload []byte, m machine.Machine) (hooks.Event, Reply, error)
}

// Reply words an answer as the sender of the payload expects it.
type Reply func(Answer) []byte

// Answer is the verdicts of one call, merged.
type Answer struct {
	Decision hooks.Decision // the strongest
	Reason   string         // the messages behind an Ask or a Deny
	Notes    string
}

// GuardEntry is one hook registration, in the harness's own spelling.
type GuardEntry struct {
	Event   string
	Matcher string // empty for every tool
	Timeout time.Duration
}
