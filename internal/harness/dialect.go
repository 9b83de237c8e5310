package harness

import (
	"time"

	"playbook/hooks"
	"playbook/internal/machine"
)

// Dialect is an adapter whose harness can call the guards.
type Dialect interface {
	// GuardEntries lists the hook entries to register, one per event. They never depend on the policy.
	GuardEntries() []GuardEntry
	// Controls tells the tamper guard how the guards could be switched off here.
	Controls() hooks.Controls
	// Decode reads one payload. The reply is nil for a payload that no guard cares about.
	Decode(payload []byte, m machine.Machine) (hooks.Event, Reply, error)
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
