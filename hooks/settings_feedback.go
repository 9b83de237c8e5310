package hooks

// FeedbackSettings configures the guards that watch the agent work.
type FeedbackSettings struct {
	ReadFirst ReadFirstSettings `json:"read-first,omitzero"`
}

// ReadFirstSettings is [guards.read-first].
type ReadFirstSettings struct {
	Strict bool `json:"strict,omitempty" doc:"Also stop edits, not only overwrites, of a file that the agent has not read."`
}
