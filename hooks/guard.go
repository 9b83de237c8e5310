package hooks

import "time"

// Decision is how strongly a guard objects. A greater one wins.
type Decision int

// Note adds context. Deny stops a tool call, or at Stop holds the agent for another turn.
const (
	Note Decision = iota + 1
	Ask
	Deny
)

func (d Decision) String() string { return [...]string{"pass", "note", "ask", "deny"}[d] }

// MarshalText implements encoding.TextMarshaler.
func (d Decision) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// Verdict is one finding of a guard. A guard that passes returns none.
type Verdict struct {
	Decision Decision `json:"decision"`
	Guard    string   `json:"guard"`          // filled in by the runtime
	Rule     string   `json:"rule"`           // a stable name such as "force-push"
	Message  string   `json:"message"`        // what, why, and what to do instead; never a secret
	File     string   `json:"file,omitempty"` // the file concerned, if any
}

// Guard is one named check.
type Guard struct {
	Name    string
	Summary string
	// OffWith lists variables that switch the guard off when set to 1 in the hook's environment.
	OffWith []string
	Check   func(*Call) []Verdict
}

// Call is all that a guard may know.
type Call struct {
	Event
	Policy     *Policy
	Now        time.Time
	Getenv     func(string) string
	Home       string // the user's home folder
	OwnDir     string // playbook's own folder
	OverlayDir string // the user's private overlays
	StateDir   string // for per-session state; may not exist yet
	// Controls lists those of every harness, since an agent in one can edit the files of another.
	Controls func() []Controls
	// Denied says that an earlier guard has stopped the call, so that a costly check cannot change the outcome.
	Denied bool

	shared map[any]any
}

// Once computes a value at most once per call, so that guards share work such as parsing the command.
func Once[T any](c *Call, compute func() T) T {
	key := (*T)(nil)
	if value, ok := c.shared[key]; ok {
		return value.(T)
	}
	if c.shared == nil {
		c.shared = map[any]any{}
	}
	value := compute()
	c.shared[key] = value
	return value
}
