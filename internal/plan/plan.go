// Package plan compares the claims, the receipt and the disk, and says what to write. It writes nothing, and knows no
// harness. Start at planner.decide for the steps, and at ownership.go for what happens to one slot.
//
// Packages claim and receipt define the basic terms. These are added here:
//
//   - The draft is the disk as the run would leave it. Every step reads and changes the draft.
//   - A shared file is one of the user's in which playbook has a block, values or elements. A document is a shared
//     file of settings.
//   - A slot is ours if what it holds can only be playbook's, such as the marked block. A stray is such a thing
//     that nothing claims or records.
//   - The kept folder is kept/ in playbook's own folder. It holds the user's originals and saved edits.
//   - To set aside is to move the user's version, the original, to the kept folder. To put back is to undo that.
//   - A takeover is a run with --take-over, which sets aside what the rules repo replaces. From a shared file it cuts
//     only pieces: some text, a value, or a member of an array. --force sets aside one slot at a time.
//   - Playbook is leaving a harness if the next receipt does not list it. An uninstall leaves them all.
//   - An overlay is a private layer of the user's on top of the rules repo. Others must not be able to read its text.
//   - To save an edit is to copy it to the kept folder before overwriting something of ours. It is never put back.
//   - What is left alone is reported, and not changed.
//   - A path is refused if nothing of a harness may be written there, as in the rules repo.
package plan

import (
	"slices"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// Input is all that a plan depends on, apart from the disk.
type Input struct {
	Claims   []claim.Claim
	SetAside []claim.SetAside
	Places   []claim.Place
	Receipt  receipt.Receipt
	Choices  receipt.Choices // of the next receipt; none for an uninstall
	Store    receipt.Store
	Block    edit.Block
	Force    bool

	OwnDirs  []string // playbook's own folders: nothing in them is backed up
	StateDir string   // the one of them that exists by the time of the first write, and outlives the last
	KeptDir  string
	// LinkedDir is playbook's link to the rules repo. A link that leads through it can only be playbook's.
	LinkedDir string
	// RepoDir is where LinkedDir leads after the run.
	RepoDir string
	// FindInBackups finds an original that has left the kept folder, or returns an absent node.
	FindInBackups func(keptName string) fsutil.Node
	// PutBack has the originals whose replacements this run takes away.
	PutBack map[TakenOver]bool
	// Remaining is what an uninstall has to leave for a later one.
	Remaining receipt.Receipt
	// ForgetRemoved leaves retired records out of the receipt, for files of which nothing writes back an older copy.
	ForgetRemoved bool
	// Refusal says why nothing of a harness may be written at a resolved path, or returns "".
	Refusal func(path string) string
}

// recordsOnly is the input less all that would make a plan touch a slot without a record.
func (in Input) recordsOnly() Input {
	in.Claims = nil
	in.SetAside = nil
	in.Places = nil
	in.Receipt.SetAside = nil
	return in
}

// Plan is what a run would do.
type Plan struct {
	Writes    []Write // in the order in which to make them
	Changes   []Change
	LeftAlone []LeftAlone
	Receipt   receipt.Receipt
}

// Verb is what happens to a slot.
type Verb string

// Replace (by --force) and SetAside (by --take-over) keep the user's original, and Restore puts it back.
const (
	Add      Verb = "add"
	Update   Verb = "update"
	Remove   Verb = "remove"
	Replace  Verb = "replace"
	SetAside Verb = "set aside"
	Restore  Verb = "restore"
)

// Change is one line of a run's report.
type Change struct {
	claim.Origin
	Verb    Verb   `json:"verb"`
	Path    string `json:"path"`
	Link    bool   `json:"link,omitempty"`
	Command string `json:"command,omitempty"` // what the harness will run
	Saved   string `json:"saved,omitempty"`   // where the user's version went
	// CameBack marks the removal of something that playbook had removed before.
	CameBack bool `json:"came_back,omitempty"`
	// Incidental marks a change that only follows from others to the same file.
	Incidental bool `json:"-"`
}

// LeftAlone is something that a run does not change, although it is not as playbook would have it.
type LeftAlone struct {
	claim.Origin
	Path    string `json:"path"`
	Reason  string `json:"reason"`
	Edited  bool   `json:"edited,omitempty"` // it was playbook's
	Refused bool   `json:"fenced,omitempty"` // --force does not help
	// Unsure marks what playbook would remove if it knew that it is not the user's. --force does not help.
	Unsure bool `json:"unsure,omitempty"`
}

// Build plans a run.
func Build(in Input) (*Plan, error) {
	p := newPlanner(in)
	if err := p.decide(); err != nil {
		return nil, err
	}
	if err := p.finish(); err != nil {
		return nil, err
	}
	return &p.plan, nil
}

// ContentAfter is what the file at path would hold after a run with these claims.
func ContentAfter(in Input, path string) ([]byte, error) {
	in.Places = nil
	in.Claims = filter(in.Claims, func(c claim.Claim) bool { return c.Path == path })
	in.SetAside = filter(in.SetAside, func(s claim.SetAside) bool { return s.Path == path })
	ofPath, rest := in.Receipt.Split(func(other string) bool { return other == path })
	in.Receipt = ofPath
	in.Receipt.Choices = rest.Choices

	p := newPlanner(in)
	if err := p.decide(); err != nil {
		return nil, err
	}
	resolved, err := p.resolver.File(path)
	if err != nil {
		return nil, err
	}
	node, err := p.draft.load(resolved)
	return node.Content, err
}

// filter returns a new list of the values for which keep holds.
func filter[T any](values []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool { return !keep(value) })
}
