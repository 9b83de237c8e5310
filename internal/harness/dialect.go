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
	// Decode reads one payload. The reply is nil for a payload that no guard cares about.
	Decode(payload []byte, m machine.Machine) (hooks.Event, Reply, error)
}

// Reply words a decision as the sender of the payload expects it.
type Reply func(decision hooks.Decision, message string) []byte

// GuardEntry is one hook registration, in the harness's own spelling.
type GuardEntry struct {
	Event   string
	Matcher string
	Timeout time.Duration
}
