package hooks

// SafetySettings configures the guards that stop commands.
type SafetySettings struct {
	Git GitSettings `json:"git,omitzero"`
}

// GitSettings is [guards.git].
type GitSettings struct {
	Protected []string `json:"protected,omitzero" doc:"Branch patterns that a push must be approved for. Default: main, master and the remote's default branch."`
}
