package harness

import (
	"cmp"
	"slices"
	"time"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// Inspection gathers what doctor finds about one harness.
type Inspection struct {
	Location // of the install that is examined
	Identity Identity
	Block    edit.Block
	Records  []receipt.Record // this harness's; none when the receipt is damaged
	WorkDir  string           // where doctor runs
	RepoTop  string           // the top of the git working tree there, if any, in either scope

	Findings []Finding
	Calls    []GuardCall // for doctor to run
}

// Level says how bad a finding is.
type Level string

// Broken means that something installed has no effect, or would have none. Only that makes a check exit with 1.
const (
	Broken  Level = "broken"
	Warning Level = "warning"
)

// The checks that both doctor and the adapters report under.
const (
	// Ignored is for a file that the harness does not read. It stands in for doctor's own word on that file.
	Ignored = "file-ignored"
	// Unreadable is for a file that playbook itself cannot read.
	Unreadable = "unreadable"
)

// Finding is one problem and its fix.
type Finding struct {
	Level Level  `json:"level"`
	Check string `json:"check"`           // a stable name such as "guards-off"
	Owner string `json:"owner,omitempty"` // a harness's name; empty for playbook's own
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
	Text  string `json:"text"`
	Fix   string `json:"fix"`
}

// Finding words a failure, whose hint is the fix.
func (l Level) Finding(check string, failure *fault.Error) Finding {
	return Finding{
		Level: l, Check: check,
		File: failure.File, Line: failure.Line, Text: failure.Err.Error(), Fix: failure.Hint,
	}
}

// SortFindings puts what is broken first, and otherwise keeps the order.
func SortFindings(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Level, b.Level) })
}

// GuardCall is one installed guard entry as the harness would start it.
// Its payload has hooks.CanarySession for a session id, which the guards answer with that word and record nowhere.
type GuardCall struct {
	Event   string
	File    string   // that holds the entry
	Args    []string // the program first; never text that was read from a file
	Env     []string // added to doctor's own
	Payload []byte
	Timeout time.Duration
}

// Report adds a finding about this harness.
func (in *Inspection) Report(level Level, check string, failure *fault.Error) {
	finding := level.Finding(check, failure)
	finding.Owner = in.Identity.Name
	if !slices.Contains(in.Findings, finding) {
		in.Findings = append(in.Findings, finding)
	}
}

// Installed returns this harness's records of any of the parts.
func (in *Inspection) Installed(parts ...claim.Part) (records []receipt.Record) {
	for _, record := range in.Records {
		if !record.Retired && slices.Contains(parts, record.Part) {
			records = append(records, record)
		}
	}
	return records
}

// Owns reports whether playbook installed something at path for this harness.
func (in *Inspection) Owns(path string) bool {
	return slices.ContainsFunc(in.Records, func(r receipt.Record) bool { return r.Path == path && !r.Retired })
}

// LevelOf is the level of a fault that makes the harness pass over path: the user's own things only get a warning.
func (in *Inspection) LevelOf(path string) Level {
	if in.Owns(path) {
		return Broken
	}
	return Warning
}

// HookLevel is the level of a fault that stops every hook: it breaks nothing where playbook installed none.
func (in *Inspection) HookLevel() Level {
	if in.Records != nil && in.Installed(claim.Hooks, claim.Guards) == nil {
		return Warning
	}
	return Broken
}

// User is the harness in the user's scope, whichever install is examined.
func (in *Inspection) User() Location { return in.In(ForUser(in.Machine)) }

// Scopes lists the locations whose settings apply where doctor runs: the user's, then the project's or the folder's.
func (in *Inspection) Scopes() []Location {
	top := cmp.Or(in.RepoTop, in.WorkDir)
	isUsersHome := !in.Shared() && top == fsutil.Real(in.Machine.Home)
	if top == "" || isUsersHome {
		return []Location{in.User()}
	}
	return []Location{in.User(), in.In(ForProject(in.Machine, top))}
}

// ReadText returns a harness's file for a check. It reports one that cannot be read, since that may say anything.
func (in *Inspection) ReadText(path string) (text []byte, ok bool) {
	text, err := content.ReadHarnessText(path)
	if err != nil {
		in.Report(in.LevelOf(path), Unreadable, fault.From(err).In(path))
	}
	return text, err == nil
}
