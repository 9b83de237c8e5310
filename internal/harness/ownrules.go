package harness

// OwnRulesReader is an Adapter whose harness can read a project's rules from a file other than AGENTS.md.
type OwnRulesReader interface {
	// OwnRules lists the files that the harness reads instead of the AGENTS.md in the same folder.
	OwnRules() []OwnRules
}

// OwnRules is a project's rules file that hides its AGENTS.md from one harness.
type OwnRules struct {
	Path   string // from the project's folder, with slashes
	Import string // the line in it that loads AGENTS.md after all; empty where the harness has no imports
	// Unless is a settings file that, if it names AGENTS.md, has the harness read both. It is looked for in the project and the home.
	Unless  string
	Private bool // one person's file, not the project's
}
