package plan

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/disk"
	"playbook/internal/receipt"
)

// holder is one slot on the draft disk. The ownership table is written once, against this.
type holder interface {
	// current fingerprints what is there, or returns "" when nothing is.
	current() (string, error)
	// write puts the claim there, and clear removes what is there.
	write() error
	clear() error
	// displace writes the claim and returns what was there. putBack undoes that.
	displace() (disk.Node, error)
	putBack(disk.Node) error
	// copy returns what is there, for a person to read.
	copy() (disk.Node, error)
}

// history merges a slot's records.
func (s *slot) history() (merged receipt.Record, recorded bool) {
	for i, record := range s.records {
		if i == 0 {
			merged = *record
			continue
		}
		merged.Earlier = slices.Clone(merged.Earlier)
		merged.Succeed(*record)
		if merged.Displaced.Name == "" {
			merged.Displaced = record.Displaced
		}
		if merged.Vacancy == "" {
			merged.Vacancy = record.Vacancy
		}
	}
	return merged, s.records != nil
}

// settleSlot applies the ownership table to one slot.
func (p *planner) settleSlot(s *slot, at holder) error {
	found, err := at.current()
	if err != nil {
		return err
	}
	past, recorded := s.history()
	if p.verifying {
		p.verify(s, found, past)
		return nil
	}
	if s.want == nil {
		return p.release(s, at, found, past)
	}
	next := receipt.Record{Fingerprint: s.want.Fingerprint(), Displaced: past.Displaced, Ours: s.want.Ours}
	forced := p.Force && !s.want.Quiet || s.want.Force
	switch {
	case found == "" && s.want.Lapses && past.Fingerprint == next.Fingerprint && !forced:
		p.keep(s, "it was dropped there", false)
	case found == "":
		err = p.change(s, Add, "", at.write)
	case found == next.Fingerprint:
		if !recorded && !s.ours {
			return nil
		}
	case past.Knows(found) || found == staleProgram:
		err = p.change(s, Update, "", at.write)
	case s.ours && (forced || !recorded):
		err = p.rescue(s, at, found, Update, at.write)
	case forced:
		next.Displaced, err = p.displace(s, at, found)
	case recorded && !p.originalIsBack(s, found):
		p.keep(s, "you changed it", true)
		next = past
	default:
		if !s.want.Quiet {
			p.keep(s, "yours differs", false)
		}
		return nil
	}
	next.Succeed(past)
	for _, c := range s.claims {
		next.Slot, next.Origin = c.Slot, c.Origin
		p.plan.Receipt.Records = append(p.plan.Receipt.Records, next)
	}
	return err
}

// release settles a slot that is no longer claimed.
func (p *planner) release(s *slot, at holder, found string, past receipt.Record) error {
	if s.Kind == claim.Element && past.Ours && !p.uninstalling() {
		p.plan.Receipt.Records = append(p.plan.Receipt.Records, receipt.Record{
			Slot: s.Slot, Origin: s.Origin, Fingerprint: past.Fingerprint, Earlier: past.Earlier, Ours: true, Retired: true,
		})
	}
	switch {
	case found != "" && disk.Hash([]byte(found)) == past.Displaced.Fingerprint:
		_, err := p.takeKept(past.Displaced.Name) // The user's version is back already.
		return err
	case found == "" || past.Knows(found) || found == staleProgram:
		original, err := p.takeKept(past.Displaced.Name)
		if err != nil {
			return err
		}
		if original.Type != disk.Absent {
			return p.change(s, Restore, "", func() error { return at.putBack(original) })
		}
		if found == "" {
			return nil
		}
		return p.change(s, Remove, "", at.clear)
	case s.ours && (p.uninstalling() || s.stray):
		return p.rescue(s, at, found, Remove, at.clear)
	}
	if !p.originalIsBack(s, found) {
		p.keep(s, "you changed it", true)
	}
	return nil
}

func (p *planner) change(s *slot, verb Verb, saved string, do func() error) error {
	change := Change{Origin: s.Origin, Verb: verb, Path: s.Path, Saved: saved}
	if s.want != nil {
		change.Link, change.Command = s.want.Node.Type == disk.Link, s.want.Command
	} else if past, _ := s.history(); s.Kind == claim.Entry {
		change.Link = s.stray || strings.HasPrefix(past.Fingerprint, disk.NewLink("").Fingerprint())
	}
	p.plan.Changes = append(p.plan.Changes, change)
	s.touched = true
	return do()
}

func (p *planner) keep(s *slot, reason string, edited bool) {
	p.plan.Kept = append(p.plan.Kept, Kept{Origin: s.Origin, Path: s.Path, Reason: reason, Edited: edited})
}

// rescue keeps a copy of what may be the user's edit to something of ours, then goes ahead.
func (p *planner) rescue(s *slot, at holder, found string, verb Verb, do func() error) error {
	edited, err := at.copy()
	if err != nil {
		return err
	}
	saved := ""
	if edited.Type != disk.Absent {
		name, err := p.putKept(s.Slot, found, edited)
		if err != nil {
			return err
		}
		saved = filepath.Join(p.KeptDir, name)
	}
	return p.change(s, verb, saved, do)
}

func (p *planner) displace(s *slot, at holder, found string) (receipt.Displaced, error) {
	original, err := at.displace()
	if err != nil {
		return receipt.Displaced{}, err
	}
	name, err := p.putKept(s.Slot, found, original)
	if err != nil {
		return receipt.Displaced{}, err
	}
	// A link's fingerprint spells out its target, which a committed receipt must not.
	return receipt.Displaced{Name: name, Fingerprint: disk.Hash([]byte(found))},
		p.change(s, Replace, filepath.Join(p.KeptDir, name), func() error { return nil })
}

// putKept stores the user's version under a name that depends only on what it is, so a repeated run finds it again.
func (p *planner) putKept(at claim.Slot, fingerprint string, node disk.Node) (string, error) {
	name := disk.Hash([]byte(at.Path + at.Address() + fingerprint))[:10] + "-" + filepath.Base(at.Path)
	path := filepath.Join(p.KeptDir, name)
	if _, err := p.draft.load(path); err != nil {
		return "", err
	}
	p.draft.put(path, node, claim.Origin{}).bookkeeping = true
	return name, nil
}

// takeKept returns a kept version, and drops it from the kept folder.
func (p *planner) takeKept(name string) (disk.Node, error) {
	if name == "" {
		return disk.Node{}, nil
	}
	path := filepath.Join(p.KeptDir, name)
	node, err := p.draft.load(path)
	if err == nil {
		p.draft.put(path, disk.Node{}, claim.Origin{}).bookkeeping = true
	}
	return node, err
}
