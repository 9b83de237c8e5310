package plan

import (
	"reflect"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// planner is a plan in the making.
type planner struct {
	in    Input // in.Receipt is the old receipt
	plan  Plan  // and plan.Receipt the next
	draft draft

	resolver fsutil.Resolver // does not follow a link that this run sets aside
	disk     fsutil.Resolver // follows every link

	files []*file
	byID  map[fileID]*file

	created   map[string]bool    // becomes the next receipt's Created
	removed   map[string]bool    // becomes its Removed
	takeovers []receipt.SetAside // of this run and of earlier ones, oldest first

	foundStray bool
	verifying  bool // see Verify
}

func newPlanner(in Input) *planner {
	p := &planner{
		in:        in,
		plan:      Plan{Receipt: receipt.Receipt{Version: receipt.Version, Choices: in.Choices}},
		draft:     draft{paths: map[string]*pathState{}},
		byID:      map[fileID]*file{},
		created:   setOf(in.Receipt.Created),
		removed:   setOf(in.Receipt.Removed),
		takeovers: slices.Clone(in.Receipt.SetAside),
	}
	// For speed, as in receipt's decode.
	p.plan.Receipt.Records = slices.Grow(p.plan.Receipt.Records, len(in.Claims))
	p.in.OwnDirs = nil
	for _, dir := range in.OwnDirs {
		p.in.OwnDirs = append(p.in.OwnDirs, p.disk.Real(dir))
	}
	p.in.StateDir = p.disk.Real(in.StateDir)
	p.in.KeptDir = p.disk.Real(in.KeptDir)
	p.draft.assume(p.in.StateDir, fsutil.Node{Type: fsutil.Folder})
	return p
}

func setOf(paths []string) map[string]bool {
	set := map[string]bool{}
	for _, path := range paths {
		set[path] = true
	}
	return set
}

// decide works out in the draft what each file is to hold.
func (p *planner) decide() error {
	steps := []func() error{
		p.putBackUnreplaced, // first, so that the ownership table finds these in place as the user's
		p.takeOver,          // and finds these gone
		p.gatherSlots,
		p.planFiles,
		p.putBackOnLeaving, // last, when playbook's own things are out of the way
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) planFiles() error {
	p.draft.statEntries(p.files)
	for _, f := range p.files {
		var err error
		if f.isEntry {
			s := f.slots[0]
			err = p.planSlot(s, &entryEditor{planner: p, path: f.path, slot: s})
		} else if f.slots != nil || f.containers != nil {
			err = p.planShared(f)
		}
		if err != nil {
			return blame(err, f.shown, f.hint)
		}
	}
	return nil
}

// blame names the file in an error that names none, and adds a hint of what the error means to the harness.
func blame(err error, path, hint string) error {
	failure := fault.From(err)
	if failure.File == "" {
		failure.File = path
		if hint != "" {
			failure.Hint += " " + hint
		}
	}
	return failure
}

// finish adds the folders and the receipt to the draft, and turns it into writes.
func (p *planner) finish() error {
	receiptPath, err := p.resolver.Entry(p.in.Store.File)
	if err != nil {
		return err
	}
	needsReceipt := !p.uninstalling() || !p.in.Remaining.Empty()
	if !needsReceipt {
		if err := p.draft.putBookkeeping(receiptPath, fsutil.Node{}); err != nil {
			return err
		}
	}
	if err := p.planFolders(); err != nil {
		return err
	}
	if len(p.plan.Receipt.Records) == 0 {
		p.plan.Receipt.Records = nil // as in a loaded receipt, with which it is compared
	}
	if p.uninstalling() {
		// The receipt just built is discarded. All that stays is what this run had to skip, and the folders around it.
		created := p.plan.Receipt.Created
		p.plan.Receipt = p.in.Remaining
		p.plan.Receipt.Created = created
		p.plan.Receipt.Version = receipt.Version
	}
	sortReceipt(p.plan.Receipt)
	if needsReceipt {
		if err := p.planReceipt(receiptPath); err != nil {
			return err
		}
	}
	return p.listWrites(receiptPath)
}

// sortReceipt makes the receipt the same whichever file a run came to first.
// Live records stay in the order of their claims, and the retired ones follow.
func sortReceipt(r receipt.Receipt) {
	key := func(record *receipt.Record) string {
		if !record.Retired {
			return ""
		}
		return record.Path + record.Address()
	}
	slices.SortStableFunc(r.Records, func(a, b receipt.Record) int { return strings.Compare(key(&a), key(&b)) })
	slices.SortStableFunc(r.Containers, func(a, b receipt.Container) int { return strings.Compare(a.Path, b.Path) })
	slices.SortStableFunc(r.Files, func(a, b receipt.SharedFile) int { return strings.Compare(a.Path, b.Path) })
}

// planReceipt writes the next receipt, unless the stored one says the same.
func (p *planner) planReceipt(path string) error {
	if fsutil.Exists(path) && !p.interrupted() && reflect.DeepEqual(p.plan.Receipt, p.in.Receipt) {
		return nil
	}
	content := p.in.Store.Encode(receipt.Journal{Receipt: p.plan.Receipt})
	if err := p.draft.putBookkeeping(path, fsutil.NewFile(content, 0o600)); err != nil {
		return err
	}
	return p.makeParents(path)
}

func (p *planner) uninstalling() bool { return !p.in.Choices.Installed() }

// interrupted reports whether an earlier run was cut short, so that the old receipt is its journal.
func (p *planner) interrupted() bool { return fsutil.Exists(p.in.Store.Journal) }

func (p *planner) inOwnDir(path string) bool {
	return slices.ContainsFunc(p.in.OwnDirs, func(dir string) bool { return fsutil.Contains(dir, path) })
}

// resolve is where a write to a slot would land. An entry may itself be a link, which is then not followed.
func (p *planner) resolve(at claim.Slot) (string, error) {
	if at.Kind == claim.Entry {
		return p.resolver.Entry(at.Path)
	}
	return p.resolver.File(at.Path)
}

func (p *planner) refused(path string) bool { return p.in.Refusal(path) != "" }

func (p *planner) addRecord(record receipt.Record) {
	p.plan.Receipt.Records = append(p.plan.Receipt.Records, record)
}

func (p *planner) addChange(change Change) { p.plan.Changes = append(p.plan.Changes, change) }

func (p *planner) addChangeOnce(change Change) {
	if !slices.Contains(p.plan.Changes, change) {
		p.addChange(change)
	}
}

func (p *planner) leaveAlone(left LeftAlone) { p.plan.LeftAlone = append(p.plan.LeftAlone, left) }
