package plan

import (
	"maps"
	"slices"
	"time"

	"playbook/internal/claim"
	"playbook/internal/disk"
	"playbook/internal/fault"
	"playbook/internal/receipt"
)

// Earlier is how some paths were before a run.
type Earlier struct {
	Nodes   map[string]disk.Node // Absent for what the run created
	Folders []string             // that the run created, which go if they end up empty
}

// Rewind plans putting paths back as they were. The receipt stays, so a later sync or uninstall still knows what is playbook's.
func Rewind(in Input, earlier Earlier) (*Plan, error) {
	p := newPlanner(in)
	p.created = map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(earlier.Nodes)) {
		if err := p.rewind(path, earlier.Nodes[path]); err != nil {
			return nil, err
		}
	}
	interrupted := disk.Exists(p.Store.Journal)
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
	p.plan.Receipt = in.Receipt
	renewed := p.renewInstincts(earlier)
	receiptPath, err := p.resolver.Entry(p.Store.File)
	if err != nil {
		return nil, err
	}
	// This run ends the journal of an interrupted one, whose records must outlive it.
	if renewed || interrupted && in.Receipt.Installed() {
		if _, err := p.draft.load(receiptPath); err != nil {
			return nil, err
		}
		p.draft.put(receiptPath, disk.NewFile(p.Store.Encode(receipt.Journal{Receipt: p.plan.Receipt}), 0o600), claim.Origin{}).bookkeeping = true
		if err := p.makeParents(receiptPath); err != nil {
			return nil, err
		}
	}
	return &p.plan, p.order(receiptPath)
}

// renewInstincts has the next sync import what a restore takes out, which would otherwise pass for dropped by the harness.
func (p *planner) renewInstincts(earlier Earlier) (renewed bool) {
	records := slices.Clone(p.Receipt.Records)
	for i, record := range records {
		if _, rewound := earlier.Nodes[record.Path]; rewound && record.Part == claim.Instincts {
			records[i].Fingerprint, renewed = "", true
			records[i].Succeed(record)
		}
	}
	p.plan.Receipt.Records = records
	return renewed
}

func (p *planner) rewind(shown string, was disk.Node) error {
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
	if target := disk.Real(path); was.Type == disk.File && now.Type == disk.Link && !p.pointsAtUs(now.Target) && p.Fence(target) == "" {
		if behind, err := p.draft.load(target); err == nil && behind.Type == disk.File {
			path, now = target, behind
		}
	}
	if now.Equal(was) {
		return nil
	}
	if now.Type == disk.File && was.Type == disk.File {
		was.Mode, was.Modified = now.Mode&^0o111|was.Mode&0o111, time.Time{}
	}
	change := Change{Verb: Restore, Path: path, Link: was.Type == disk.Link}
	if was.Type == disk.Absent {
		change.Verb, change.Link = Remove, now.Type == disk.Link
	}
	p.draft.put(path, was, claim.Origin{})
	p.plan.Changes = append(p.plan.Changes, change)
	return nil
}
