package plan

import (
	"maps"
	"slices"
	"time"

	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// EarlierState is how some paths were before a run.
type EarlierState struct {
	Nodes   map[string]fsutil.Node // Absent for what the run created
	Folders []string               // that the run created, which go if they end up empty
	Receipt receipt.Receipt        // as it was then
}

// BuildRestore plans making paths as they were. The receipt gains what it then said of them,
// so a later sync or uninstall still knows what is playbook's.
func BuildRestore(in Input, earlier EarlierState) (*Plan, error) {
	p := newPlanner(in)
	for _, path := range slices.Sorted(maps.Keys(earlier.Nodes)) {
		if err := p.restorePath(path, earlier); err != nil {
			return nil, err
		}
	}
	// This run ends the journal of an interrupted one, whose records must outlive it.
	if p.plan.Changes == nil && !p.interrupted() {
		return &p.plan, nil
	}
	p.created = setOf(filter(earlier.Folders, func(folder string) bool { return !p.refused(folder) }))
	if err := p.planFolders(); err != nil {
		return nil, err
	}

	p.plan.Receipt = in.Receipt.With(p.receiptOfRestored(earlier))
	p.renewExpiring(earlier)
	receiptPath, err := p.resolver.Entry(p.in.Store.File)
	if err != nil {
		return nil, err
	}
	if in.Receipt.Installed() || !p.plan.Receipt.Empty() {
		if err := p.planReceipt(receiptPath); err != nil {
			return nil, err
		}
	}
	return &p.plan, p.listWrites(receiptPath)
}

func (p *planner) restorePath(listed string, earlier EarlierState) error {
	was := earlier.Nodes[listed]
	path, err := p.resolver.Entry(listed)
	if err != nil {
		return err
	}
	if p.refused(path) {
		return fault.New("%s", p.in.Refusal(path)).In(listed).
			Try("Restore the other files by name, and copy this one out of the backup by hand.")
	}
	if was.Type == fsutil.File {
		path = p.behindUsersLink(path, earlier.Receipt)
	}
	now, err := p.draft.load(path)
	if err != nil || now.Equal(was) {
		return err
	}

	newMode := false
	if bothFiles(now, was) {
		// The present mode is the user's choice, unless it came or went with an overlay's text.
		if madePrivate(earlier.Receipt, path) || madePrivate(p.in.Receipt, path) {
			newMode = was.Mode != now.Mode
		} else {
			was.Mode = now.Mode&^executeBits | was.Mode&executeBits
		}
		was.Modified = time.Time{}
	}
	p.draft.put(path, was).newMode = newMode
	if was.Type == fsutil.Absent {
		p.addChange(Change{Verb: Remove, Path: path, Link: now.Type == fsutil.Link})
	} else {
		p.addChange(Change{Verb: Restore, Path: path, Link: was.Type == fsutil.Link})
	}
	return nil
}

// behindUsersLink is where a file is that the user has since moved behind a link, or else path itself.
// An installer's link is not followed, and so is replaced.
func (p *planner) behindUsersLink(path string, then receipt.Receipt) string {
	link, err := p.draft.load(path)
	if err != nil || link.Type != fsutil.Link || p.isOurLink(link.Target) {
		return path
	}
	target := fsutil.Real(path)
	if p.refused(target) || p.stoodInForOriginal(then, path) {
		return path
	}
	behind, err := p.draft.load(target)
	if err != nil || behind.Type != fsutil.File {
		return path
	}
	return target
}

// stoodInForOriginal reports whether playbook's file at a path had taken the place of something of the user's.
// A link that is there now is that original, and what it leads to was never part of the run.
func (p *planner) stoodInForOriginal(then receipt.Receipt, path string) bool {
	isHere := func(slot claim.Slot) bool {
		entry, _ := p.resolver.Entry(slot.Path)
		return slot.Kind == claim.Entry && entry == path
	}
	byForce := slices.ContainsFunc(then.Records, func(r receipt.Record) bool {
		return r.Original.KeptName != "" && isHere(r.Slot)
	})
	return byForce || slices.ContainsFunc(then.SetAside, func(s receipt.SetAside) bool { return isHere(s.Slot) })
}

// madePrivate reports whether playbook has changed a file's mode, by this receipt.
func madePrivate(by receipt.Receipt, path string) bool {
	return slices.ContainsFunc(by.Files, func(f receipt.SharedFile) bool {
		return f.Mode != 0 && fsutil.SamePlace(f.Path, path)
	})
}

// receiptOfRestored is what the receipt of that time said of the paths that come back.
func (p *planner) receiptOfRestored(earlier EarlierState) receipt.Receipt {
	then, _ := earlier.Receipt.Split(func(path string) bool {
		entry, _ := p.resolver.Entry(path)
		return earlier.Nodes[entry].Type != fsutil.Absent || earlier.Nodes[p.disk.Real(path)].Type == fsutil.File
	})
	then.Records = then.Live()
	then.Containers = filter(then.Containers, func(c receipt.Container) bool { return !c.Retired })
	then.Created = filter(then.Created, func(created string) bool {
		for path, node := range earlier.Nodes {
			if node.Type != fsutil.Absent && fsutil.Contains(created, path) {
				return true
			}
		}
		return false
	})
	return then
}

// renewExpiring has the next sync add again what a restore takes out of a place whose harness expires things.
// Such a claim counts as expired while its record has the claim's fingerprint, so that becomes an earlier one.
func (p *planner) renewExpiring(earlier EarlierState) {
	records := p.plan.Receipt.Records
	for i, record := range records {
		expiresThere := func(place claim.Place) bool { return place.Expires && place.Holds(record.Slot) }
		if !slices.ContainsFunc(p.in.Places, expiresThere) {
			continue
		}
		// A backup lists the path that the record's led to at the time.
		_, restored := earlier.Nodes[record.Path]
		_, restoredBehindLink := earlier.Nodes[p.disk.Real(record.Path)]
		if restored || restoredBehindLink {
			records[i].Fingerprint = ""
			records[i].Remember(record)
		}
	}
}
