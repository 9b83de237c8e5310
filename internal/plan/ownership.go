package plan

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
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
	displace() (fsutil.Node, error)
	putBack(fsutil.Node) error
	// copy returns what is there, for a person to read.
	copy() (fsutil.Node, error)
	// equivalent reports whether what is there does the same as the claim, though its fingerprint differs.
	equivalent() bool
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
		merged.Inherited = merged.Inherited || record.Inherited
	}
	return merged, s.records != nil
}

// settleSlot applies the ownership table to one slot.
func (p *planner) settleSlot(s *slot, at holder) error {
	found, err := at.current()
	if err != nil && s.dormant() {
		p.keepRetired(s) // The user has put something of another shape there.
		return nil
	} else if err != nil {
		return err
	}
	if s.enclosed && !p.verifying {
		found = ""
	}
	s.found = found
	past, recorded := s.history()
	if p.verifying {
		p.verify(s, found, past)
		return nil
	}
	if recorded && !s.live() {
		return p.settleRetired(s, at, past)
	}
	if s.want == nil {
		return p.release(s, at, past)
	}
	return p.hold(s, at, past, recorded)
}

// hold settles a slot that is claimed.
func (p *planner) hold(s *slot, at holder, past receipt.Record, recorded bool) (err error) {
	next := receipt.Record{
		Fingerprint: s.want.Fingerprint(), Displaced: past.Displaced, Ours: s.want.Ours,
		Inherited: past.Inherited, Items: s.want.Items,
	}
	found := s.found
	forced := p.Force && !s.want.Quiet || s.want.Force
	switch {
	case found == "" && s.want.Lapses && past.Fingerprint == next.Fingerprint && !forced:
		p.keep(s, "it was dropped there", false)
	case found == "":
		next.Inherited = false
		err = p.change(s, Add, "", at.write)
	case found == next.Fingerprint:
		if !recorded && !s.ours && !p.namesLinkedDir(s.want.Value) {
			if !s.file.record.Inherited {
				return nil
			}
			next.Inherited = true
		}
	case past.Knows(found) || found == staleProgram:
		err = p.change(s, Update, "", at.write)
	case s.ours && (forced || !recorded || s.outdated(next.Fingerprint)):
		err = p.rescue(s, at, found, Update, at.write)
	case forced:
		next.Inherited = false
		next.Displaced, err = p.displace(s, at, found)
	case p.originalIsBack(s, found):
		p.keep(s, "your original is back", false)
		return nil
	case recorded:
		p.keep(s, "you changed it", true)
		next = past
		next.Retired = false
	default:
		if !s.want.Quiet && !at.equivalent() {
			p.keep(s, "yours differs", false)
		}
		return nil
	}
	if err != nil {
		return err
	}
	next.Succeed(past)
	for _, c := range s.claims {
		next.Slot = c.Slot
		next.Origin = c.Origin
		p.plan.Receipt.Records = append(p.plan.Receipt.Records, next)
	}
	s.installed = true
	return p.ensureKept(next.Displaced.Name)
}

// outdated reports whether the claim differs from what was last written. An edit must not hold that back.
func (s *slot) outdated(wanted string) bool {
	return slices.ContainsFunc(s.records, func(r *receipt.Record) bool { return r.Fingerprint != wanted })
}

// release settles a slot that is no longer claimed.
func (p *planner) release(s *slot, at holder, past receipt.Record) error {
	found := s.found
	if past.Inherited {
		if found != "" && past.Knows(found) {
			p.keepUnsure(s.Origin, s.Path, "it was there before this install, so it may be yours")
			p.plan.Receipt.Records = append(p.plan.Receipt.Records, past)
		}
		return nil
	}
	p.retire(s, past)
	switch {
	case past.Displaced.Is(found):
		_, err := p.takeKept(past.Displaced.Name) // The user's version is back already.
		return err
	case found == "" || past.Knows(found) || found == staleProgram:
		original, err := p.takeKept(past.Displaced.Name)
		if err != nil {
			return err
		}
		if original.Type != fsutil.Absent {
			return p.change(s, Restore, "", func() error { return at.putBack(original) })
		}
		if found == "" {
			return nil
		}
		return p.change(s, Remove, "", at.clear)
	case s.ours:
		return p.rescue(s, at, found, Remove, at.clear)
	}
	if !p.originalIsBack(s, found) {
		p.keep(s, "you changed it", true)
	}
	return nil
}

func (p *planner) change(s *slot, verb Verb, saved string, do func() error) error {
	change := Change{Origin: s.Origin, Verb: verb, Path: s.Path, Saved: saved, CameBack: s.cameBack && !s.ours}
	if s.want != nil {
		change.Link, change.Command = s.want.Node.Type == fsutil.Link, s.want.Command
	} else if past, _ := s.history(); s.Kind == claim.Entry {
		change.Link = isLink(cmp.Or(s.found, past.Fingerprint))
	}
	p.plan.Changes = append(p.plan.Changes, change)
	s.touched = true
	return do()
}

func (p *planner) keep(s *slot, reason string, edited bool) {
	p.plan.Kept = append(p.plan.Kept, Kept{Origin: s.Origin, Path: s.Path, Reason: reason, Edited: edited})
}

func (p *planner) keepUnsure(origin claim.Origin, path, reason string) {
	p.plan.Kept = append(p.plan.Kept, Kept{Origin: origin, Path: path, Reason: reason, Unsure: true})
}

func isLink(fingerprint string) bool {
	return strings.HasPrefix(fingerprint, fsutil.NewLink("").Fingerprint())
}

// rescue keeps a copy of what may be the user's edit to something of ours, then goes ahead.
func (p *planner) rescue(s *slot, at holder, found string, verb Verb, do func() error) error {
	edited, err := at.copy()
	if err != nil {
		return err
	}
	saved := ""
	if edited.Type != fsutil.Absent {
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
	return receipt.Displaced{Name: name, Fingerprint: fsutil.Hash([]byte(found))},
		p.change(s, Replace, filepath.Join(p.KeptDir, name), func() error { return nil })
}
