package hooks

// Session answers from the harness's own records what a payload does not say.
type Session interface {
	// Succeeded reports whether the event's shell command ended with status 0.
	Succeeded() (succeeded, known bool)
}
