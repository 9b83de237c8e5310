package hooks

import "time"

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

	shared map[any]any // the results of Once, by their type
}

// Once computes a value at most once per call, so that guards share work such as parsing the command.
// The result is remembered by its type, so each use needs a type of its own.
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
