// Package plan compares the claims, the receipt and the disk, and says what to write. It writes nothing.
package plan

import (
	"reflect"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// Input is all that a plan depends on, apart from the disk.
type Input struct {
	Claims    []claim.Claim
	Evictions []claim.Eviction
	Places    []claim.Place
	Receipt   receipt.Receipt
	Choices   receipt.Choices // of the next receipt; none for an uninstall
	Store     receipt.Store
	Block     edit.Block
	Force     bool

	OwnDirs  []string // playbook's own folders: nothing in them is backed up
	StateDir string   // the one of them that exists by the time of the first write, and outlives the last
	KeptDir  string
	// LinkedDir is the folder that a link can only be playbook's for pointing into.
	LinkedDir string
	// RepoDir is where LinkedDir leads after the run.
	RepoDir string
	// GivenBack finds a version of the user's that has left the kept folder, or returns an absent node.
	GivenBack func(name string) fsutil.Node
	// Orphans are the originals whose replacements this run takes away.
	Orphans map[Original]bool
	// Remaining is what an uninstall has to leave for a later one.
	Remaining receipt.Receipt
	// Forget leaves out of the receipt what was removed, for files that nothing writes back.
	Forget bool
	// Fence says why nothing of a harness may be written at a resolved path, or returns "".
	Fence func(path string) string

	verifying bool
}

// Plan is what a run would do.
type Plan struct {
	Writes  []Write // in the order in which to make them
	Changes []Change
	Kept    []Kept
	Receipt receipt.Receipt
}

// Write turns one resolved path from Before into After.
type Write struct {
	Path          string
	Before, After fsutil.Node
	Own           bool // in playbook's own folders
	NewMode       bool // the file takes After's mode, whatever the umask
	Bookkeeping   bool // the receipt, a kept copy or a bare folder: no change of its own
}

// Verb is what happens to a slot.
type Verb string

// Replace and SetAside keep the user's version, and Restore brings it back.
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
	Command string `json:"command,omitempty"` // what an installed hook runs
	Saved   string `json:"saved,omitempty"`   // where the user's version went
	// CameBack marks the removal of something that playbook had removed before.
	CameBack bool `json:"came_back,omitempty"`
	// Incidental marks a change that only follows from others to the same file.
	Incidental bool `json:"-"`
}

// Kept is something that was left alone.
type Kept struct {
	claim.Origin
	Path   string `json:"path"`
	Reason string `json:"reason"`
	Edited bool   `json:"edited,omitempty"` // it was playbook's
	Fenced bool   `json:"fenced,omitempty"` // --force does not help
	// Unsure marks what playbook would remove if it knew that it is not the user's. --force does not help.
	Unsure bool `json:"unsure,omitempty"`
}

type planner struct {
	Input
	draft      draft
	resolver   fsutil.Resolver
	paths      fsutil.Resolver // follows every link, also one that is evicted
	files      []*file
	byPath     map[fileID]*file
	created    map[string]bool
	removed    map[string]bool // created by one run, and removed by a later one
	evicted    []receipt.Evicted
	foundStray bool // the search has found something that nothing claims or records
	plan       Plan
}

// Build plans a run.
func Build(in Input) (*Plan, error) {
	p, err := settle(in)
	if err != nil {
		return nil, err
	}
	if err := p.finish(); err != nil {
		return nil, err
	}
	return &p.plan, nil
}

// Content is what the file at path would hold after a run with these claims.
func Content(in Input, path string) ([]byte, error) {
	in.Places = nil
	in.Claims = slices.DeleteFunc(slices.Clone(in.Claims), func(c claim.Claim) bool { return c.Path != path })
	choices := in.Receipt.Choices
	in.Receipt, _ = in.Receipt.Split(func(other string) bool { return other == path })
	in.Receipt.Choices = choices
	in.Evictions = slices.DeleteFunc(slices.Clone(in.Evictions), func(e claim.Eviction) bool { return e.Path != path })
	p, err := settle(in)
	if err != nil {
		return nil, err
	}
	if path, err = p.resolver.File(path); err != nil {
		return nil, err
	}
	node, err := p.draft.load(path)
	return node.Content, err
}

func settle(in Input) (*planner, error) {
	p := newPlanner(in)
	return p, p.settle()
}

func newPlanner(in Input) *planner {
	size := max(len(in.Claims), len(in.Receipt.Records))
	p := &planner{Input: in, byPath: make(map[fileID]*file, size), created: map[string]bool{}, removed: map[string]bool{}}
	p.draft.entries = make(map[string]*entry, size)
	p.plan.Receipt = receipt.Receipt{Version: receipt.Version, Choices: in.Choices, Records: make([]receipt.Record, 0, size)}
	p.OwnDirs = nil
	for _, dir := range in.OwnDirs {
		p.OwnDirs = append(p.OwnDirs, p.paths.Real(dir))
	}
	p.StateDir, p.KeptDir = p.paths.Real(in.StateDir), p.paths.Real(in.KeptDir)
	state := fsutil.Node{Type: fsutil.Folder}
	p.draft.entries[p.StateDir] = &entry{path: p.StateDir, before: state, after: state}
	for _, path := range in.Receipt.Created {
		p.created[path] = true
	}
	for _, path := range in.Receipt.Removed {
		p.removed[path] = true
	}
	p.evicted = slices.Clone(in.Receipt.Evicted)
	return p
}

func (p *planner) settle() error {
	for _, step := range []func() error{p.giveBack, p.evict, p.gather, p.settleFiles, p.readmit} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) uninstalling() bool { return !p.Choices.Installed() }

// finish adds the folders and the receipt, and puts the writes in order.
func (p *planner) finish() error {
	receiptPath, err := p.resolver.Entry(p.Store.File)
	if err != nil {
		return err
	}
	needsReceipt := !p.uninstalling() || !p.Remaining.Empty()
	if !needsReceipt {
		if err := p.putReceipt(receiptPath, fsutil.Node{}); err != nil {
			return err
		}
	}
	if err := p.settleFolders(); err != nil {
		return err
	}
	if p.uninstalling() {
		p.Remaining.Created = p.plan.Receipt.Created
		p.Remaining.Version = receipt.Version
		p.plan.Receipt = p.Remaining
	}
	p.putReceiptInOrder()
	if len(p.plan.Receipt.Records) == 0 {
		p.plan.Receipt.Records = nil
	}
	if needsReceipt && p.receiptIsOutdated(receiptPath) {
		if err := p.writeReceipt(receiptPath); err != nil {
			return err
		}
	}
	return p.order(receiptPath)
}

// putReceiptInOrder makes the receipt the same whichever file a run came to first.
func (p *planner) putReceiptInOrder() {
	next := &p.plan.Receipt
	sortRetired(next.Records)
	slices.SortStableFunc(next.Containers, func(a, b receipt.Container) int { return strings.Compare(a.Path, b.Path) })
	slices.SortStableFunc(next.Files, func(a, b receipt.SharedFile) int { return strings.Compare(a.Path, b.Path) })
}

func (p *planner) receiptIsOutdated(path string) bool {
	return !fsutil.Exists(path) || fsutil.Exists(p.Store.Journal) || !reflect.DeepEqual(p.plan.Receipt, p.Receipt)
}

func (p *planner) writeReceipt(path string) error {
	content := p.Store.Encode(receipt.Journal{Receipt: p.plan.Receipt})
	if err := p.putReceipt(path, fsutil.NewFile(content, 0o600)); err != nil {
		return err
	}
	return p.makeParents(path)
}

func (p *planner) putReceipt(path string, node fsutil.Node) error {
	_, err := p.draft.load(path)
	if err == nil {
		p.draft.put(path, node, claim.Origin{}).bookkeeping = true
	}
	return err
}
