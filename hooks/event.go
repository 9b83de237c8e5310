// Package hooks holds the guards' vocabulary.
//
// A harness, which is a coding agent's program, runs a hook at set moments of a session. An adapter turns what the
// harness sends into an Event. Each Guard is given that event in a Call, together with the Policy that install compiled
// from the user's settings, and answers with a Verdict for each thing that it objects to.
package hooks

import "cmp"

// Moment is the point in a session at which a hook runs.
type Moment int

// The moments that guards can act on.
const (
	Start Moment = iota + 1
	BeforeTool
	AfterTool
	Stop
)

// Action is what a tool call does.
type Action int

// The actions that guards tell apart. Every other tool is OtherTool.
const (
	OtherTool Action = iota
	Shell
	Read
	Search
	Edit
	Spawn
	DiscardWorktree // remove the worktree around Dir and its branch, whatever they hold
)

// Event is one hook call, in terms that name no harness. Its paths are absolute.
type Event struct {
	Moment    Moment
	Action    Action
	Dir       string // where the call runs
	SessionID string // the parent's, also inside a subagent
	AgentID   string // set inside a subagent
	AgentType string
	CanAsk    bool // a person sees an Ask and decides
	// TypesUnseen says that the agent can type into a running command, and that no hook sees it.
	TypesUnseen bool

	Command string       // Shell
	Path    string       // Read: the file. Search: the file or folder
	Query   Query        // Search
	Edits   []FileEdit   // Edit. A shell command that applies a patch reaches the guards twice: as Edit, then as Shell
	Spawn   SpawnRequest // Spawn

	Output string // AfterTool: the text that the tool returned
	Failed bool   // AfterTool: the harness says that the call failed; a failed Edit has no Edits

	Resumed       bool // Stop: a hook held the previous stop
	AgentsRunning bool // Stop: the payload lists background agents

	Session Session // nil where the harness keeps no records
}

// Query describes a content search.
type Query struct {
	Pattern    string
	Glob       string
	ShowsLines bool // false when only names or counts come back
}

// FileEdit is a change to one file.
type FileEdit struct {
	Path    string
	MovedTo string
	Whole   bool // the file is created or overwritten, and its one hunk holds all of it
	Deleted bool
	Hunks   []Hunk
	// Original is the text before the edit, where the harness gives it after the call.
	Original *string
}

// FinalPath is where the file is after the edit.
func (e FileEdit) FinalPath() string { return cmp.Or(e.MovedTo, e.Path) }

// Hunk replaces Old with New. Both may hold unchanged context lines.
type Hunk struct{ Old, New string }

// SpawnRequest describes the start of a subagent.
type SpawnRequest struct {
	AgentType  string
	Prompt     string
	Foreground bool     // the call asks for it explicitly, and not by the harness's default
	Attached   []string // the files whose content the harness adds to the prompt
}
