package hooks

// SafetySettings configures the guards that stop commands.
type SafetySettings struct {
	Git      GitSettings      `json:"git,omitzero"`
	Secrets  SecretsSettings  `json:"secrets,omitzero"`
	Commands CommandsSettings `json:"commands,omitzero"`
}

// GitSettings is [guards.git].
type GitSettings struct {
	Protected []string `json:"protected,omitzero" doc:"Branch patterns that a push must be approved for. Default: main, master and the remote's default branch."`
}

// SecretsSettings is [guards.secrets].
type SecretsSettings struct {
	Paths []string `json:"paths,omitempty" doc:"More secret files or folders, as patterns: a name, a path's last parts, or a path from / or ~/."`
	Allow []string `json:"allow,omitempty" doc:"Files or folders that hold no real secret, such as test fixtures, as patterns of the same form."`
}

// CommandsSettings is [guards.commands].
type CommandsSettings struct {
	Rules []CommandRule `json:"rules,omitempty" doc:"The team's own commands to stop."`
}

// CommandRule is one [[guards.commands.rules]] entry.
type CommandRule struct {
	Program string   `json:"program" doc:"The program's name, such as terraform."`
	Args    []string `json:"args,omitempty" doc:"Arguments that must all be present: words in this order, options anywhere. * is a wildcard."`
	Unless  []string `json:"unless,omitempty" doc:"Arguments of which any one lets the command pass, such as --dry-run."`
	Message string   `json:"message" doc:"Why it is stopped, and what the agent should do instead."`
	Ask     bool     `json:"ask,omitempty" doc:"Ask the user instead of denying."`
}
