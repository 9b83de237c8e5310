package hooks

// FeedbackSettings configures the guards that watch the agent work.
type FeedbackSettings struct {
	SilentErrors SilentErrorsSettings `json:"silent-errors,omitzero" doc:"Reports swallowed errors after an edit."`
	Lint         LintSettings         `json:"lint,omitzero" doc:"Runs the project's linters after an edit."`
	FileSize     FileSizeSettings     `json:"file-size,omitzero" doc:"Warns when an edit makes a source file too long."`
	Health       HealthSettings       `json:"health,omitzero" doc:"Names oversized files at the start of a session."`
	ReadFirst    ReadFirstSettings    `json:"read-first,omitzero" doc:"Stops the overwrite of a file that the agent has not read."`
	StopCheck    StopCheckSettings    `json:"stop-check,omitzero" doc:"Holds the stop while edits are unverified."`
	Delegation   DelegationSettings   `json:"delegation,omitzero" doc:"Checks how subagents are started."`
	StallWatch   StallWatchSettings   `json:"stall-watch,omitzero" doc:"Tells the parent of a stalled subagent."`
}

// SilentErrorsSettings is [guards.silent-errors].
type SilentErrorsSettings struct {
	Exclude []string `json:"exclude,omitempty" doc:"Globs of files to leave alone."`
}

// LintSettings is [guards.lint].
type LintSettings struct {
	Timeout Duration   `json:"timeout,omitempty" doc:"The time limit for all tools after one edit. Default: 20s; at most 100s."`
	Exclude []string   `json:"exclude,omitempty" doc:"Globs of files to leave alone."`
	Fix     bool       `json:"fix,omitempty" doc:"Apply the linters' fixes to the lines that an edit wrote."`
	Tools   []LintTool `json:"tools,omitempty" doc:"More tools, run after the built-in ones."`
}

// LintTool is one [[guards.lint.tools]].
type LintTool struct {
	Glob          string   `json:"glob" doc:"The files that the tool is run on, such as *.sh or docs/**/*.md."`
	Command       []string `json:"command" doc:"The program and its arguments; no shell is involved. {file} stands for the file, which otherwise comes last."`
	SelfContained bool     `json:"self_contained,omitempty" doc:"The tool loads no code from the project, so it need not wait for git config playbook.lint true."`
}

// FileSizeSettings is [guards.file-size].
type FileSizeSettings struct {
	Target  int      `json:"target,omitempty" doc:"The most lines that a source file should have; health uses it too. Default: 300."`
	Exclude []string `json:"exclude,omitempty" doc:"Globs of files that may be any length; health uses them too."`
}

// HealthSettings is [guards.health].
type HealthSettings struct {
	List int `json:"list,omitempty" doc:"How many of the longest files to name. Default: 5."`
}

// ReadFirstSettings is [guards.read-first].
type ReadFirstSettings struct {
	Strict bool `json:"strict,omitempty" doc:"Also stop edits, not only overwrites, of a file that the agent has not read."`
}

// StopCheckSettings is [guards.stop-check].
type StopCheckSettings struct {
	Checks  []string `json:"checks,omitempty" doc:"More commands that count as a check, each given by its first words, such as \"acme verify\"."`
	Timeout Duration `json:"timeout,omitempty" doc:"The time limit for the command in git config playbook.check. Default, and at most: 9m."`
}

// DelegationSettings is [guards.delegation].
type DelegationSettings struct {
	ForegroundChars int `json:"foreground_chars,omitempty" doc:"A foreground subagent is stopped when its prompt has this many characters or more. Default: 800."`
	BriefChars      int `json:"brief_chars,omitempty" doc:"A background brief with more characters than this gets a warning. Default: 5000."`
	SkillBytes      int `json:"skill_bytes,omitempty" doc:"The most bytes of skills that an agent may inject. Default: 25600."`
}

// StallWatchSettings is [guards.stall-watch].
type StallWatchSettings struct {
	Idle   Duration `json:"idle,omitempty" doc:"How long a subagent may make no progress. Default: 10m."`
	Grace  Duration `json:"grace,omitempty" doc:"How long a call may stay unanswered past its own timeout. Default: 90s."`
	Repeat Duration `json:"repeat,omitempty" doc:"The least time between two notes about one subagent. Default: 15m."`
}
