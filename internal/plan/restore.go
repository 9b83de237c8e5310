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

// Earlier is how some paths were before a run.
type Earlier struct {
	Nodes   map[string]fsutil.Node // Absent for what the run created
	Folders []string               // that the run created, which go if they end up empty
	Receipt receipt.Receipt        // as it was then
}

// Rewind plans putting paths back as they were. The receipt gains what it then said of them,
// so a later sync or uninstall still knows what is playbook's.
func Rewind(in Input, earlier Earlier) (*Plan, error) {
	p := newPlanner(in)
	p.created = map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(earlier.Nodes)) {
		if err := p.rewind(path, earlier); err != nil {
			return nil, err
		}
	}
	interrupted := fsutil.Exists(p.Store.Journal)
	if p.plan.Changes == nil && !interrupted {
		return &p.plan, nil
	}
	for _, folder := range earlier.Folders {
		if p.Fence(folder) == "" {
			p.created[folder] = true
		}
	}
	if err := p.settleFolders(); err != nil {
		return nil, err
	}
	p.plan.Receipt = in.Receipt.With(p.recordsOf(earlier))
	p.renewInstincts(earlier)
	receiptPath, err := p.resolver.Entry(p.Store.File)
	if err != nil {
		return nil, err
	}
	// This run ends the journal of an interrupted one, whose records must outlive it.
	needsReceipt := in.Receipt.Installed() || !p.plan.Receipt.Empty()
	if needsReceipt && p.receiptIsOutdated(receiptPath) {
		if err := p.writeReceipt(receiptPath); err != nil {
			return nil, err
		}
	}
	return &p.plan, p.order(receiptPath)
}

// recordsOf is what the receipt of that time said of the paths that come back.
func (p *planner) recordsOf(earlier Earlier) receipt.Receipt {
	comesBack := func(path string) bool {
		entry, _ := p.resolver.Entry(path)
		return earlier.Nodes[entry].Type != fsutil.Absent || earlier.Nodes[p.paths.Real(path)].Type == fsutil.File
	}
	records, _ := earlier.Receipt.Split(comesBack)
	records.Records = records.Live()
	records.Containers = slices.DeleteFunc(records.Containers, func(c receipt.Container) bool { return c.Retired })
	records.Created = slices.DeleteFunc(slices.Clone(records.Created), func(created string) bool {
		for path, node := range earlier.Nodes {
			if _, inside := fsutil.Within(created, path); inside && node.Type != fsutil.Absent {
				return false
			}
		}
		return true
	})
	return records
}

// renewInstincts has the next sync import what a restore takes out, which would otherwise pass for dropped by the harness.
func (p *planner) renewInstincts(earlier Earlier) {
	records := slices.Clone(p.plan.Receipt.Records)
	for i, record := range records {
		if _, rewound := earlier.Nodes[record.Path]; rewound && record.Part == claim.Instincts {
			records[i].Fingerprint = ""
			records[i].Succeed(record)
		}
	}
	p.plan.Receipt.Records = records
}

// madePrivate reports whether playbook has changed a file's mode, by this receipt.
func madePrivate(by receipt.Receipt, path string) bool {
	return slices.ContainsFunc(by.Files, func(f receipt.SharedFile) bool {
		return f.Mode != 0 && fsutil.Real(f.Path) == fsutil.Real(path)
	})
}

// stoodInForOriginal reports whether playbook's file at a path had taken the place of something of the user's.
// A link that is there now is that original, and what it leads to was never part of the run.
func (p *planner) stoodInForOriginal(then receipt.Receipt, path string) bool {
	isHere := func(slot claim.Slot) bool {
		entry, _ := p.resolver.Entry(slot.Path)
		return slot.Kind == claim.Entry && entry == path
	}
	displaced := slices.ContainsFunc(then.Records, func(r receipt.Record) bool {
		return r.Displaced.Name != "" && isHere(r.Slot)
	})
	return displaced || slices.ContainsFunc(then.Evicted, func(e receipt.Evicted) bool { return isHere(e.Slot) })
}

func (p *planner) rewind(shown string, earlier Earlier) error {
	was := earlier.Nodes[shown]
	path, err := p.resolver.Entry(shown)
	if err != nil {
		return err
	}
	if reason := p.Fence(path); reason != "" {
		return fault.New("%s", reason).In(shown).Try("Restore the other files by name, and copy this one out of the backup by hand.")
	}
	now, err := p.draft.load(path)
	if err != nil {
		return err
	}
	// A file that the user has since moved behind a link is restored there. An installer's link is replaced.
	target := fsutil.Real(path)
	movedBehindLink := was.Type == fsutil.File && now.Type == fsutil.Link && !p.stoodInForOriginal(earlier.Receipt, path)
	if movedBehindLink && !p.pointsAtUs(now.Target) && p.Fence(target) == "" {
		if behind, err := p.draft.load(target); err == nil && behind.Type == fsutil.File {
			path, now = target, behind
		}
	}
	if now.Equal(was) {
		return nil
	}
	newMode := false
	if now.Type == fsutil.File && was.Type == fsutil.File {
		// The present mode is the user's choice, unless it came or went with an overlay's text.
		if madePrivate(earlier.Receipt, path) || madePrivate(p.Receipt, path) {
			newMode = was.Mode != now.Mode
		} else {
			was.Mode = now.Mode&^0o111 | was.Mode&0o111
		}
		was.Modified = time.Time{}
	}
	change := Change{Verb: Restore, Path: path, Link: was.Type == fsutil.Link}
	if was.Type == fsutil.Absent {
		change.Verb, change.Link = Remove, now.Type == fsutil.Link
	}
	p.draft.put(path, was, claim.Origin{}).newMode = newMode
	p.plan.Changes = append(p.plan.Changes, change)
	return nil
}
