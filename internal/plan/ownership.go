package plan

import (
	"cmp"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// This file is the ownership table of docs/installed.md. It is written once, for every kind of claim.

// editor reads and changes one slot in the draft. Each kind of claim has its own.
type editor interface {
	// fingerprint identifies what is there, or is "" when nothing is.
	fingerprint() (string, error)
	// write puts the claim there, and clear removes what is there.
	write() error
	clear() error
	// replace writes the claim and returns the original that was there. putBack undoes that.
	replace() (original fsutil.Node, err error)
	putBack(original fsutil.Node) error
	// copyEdit returns what is there for a person to read, or an absent node if it holds no work of theirs.
	copyEdit() (fsutil.Node, error)
	// equivalent reports whether what is there does the same as the claim, though its fingerprint differs.
	equivalent() bool
}

// planSlot decides what happens to one slot.
func (p *planner) planSlot(s *slot, ed editor) error {
	found, err := ed.fingerprint()
	if err != nil {
		return p.failUnlessDormant(err, s)
	}
	s.found = found
	if p.verifying {
		p.verify(s)
		return nil
	}
	if s.enclosed {
		s.found = "" // The larger value's slot deals with it.
	}
	switch {
	case s.retired():
		return p.planRetired(s, ed)
	case s.claimed():
		return p.planClaimed(s, ed, *s.past, s.recorded())
	}
	return p.planUnclaimed(s, ed)
}

// planClaimed brings a slot into line with its claim, unless the user's version is to stay.
// past is what playbook wrote there before, and recorded says whether the receipt still holds the slot for it.
func (p *planner) planClaimed(s *slot, ed editor, past receipt.Record, recorded bool) error {
	next := receipt.Record{
		Fingerprint: s.want.Fingerprint(),
		Ours:        s.want.Ours,
		Items:       s.want.Items,
		Private:     s.want.Private && s.Kind != claim.Entry && !p.Store.Committed,
		Original:    past.Original,
		Inherited:   past.Inherited,
	}
	forced := s.want.Force || p.Force && !s.want.Fallback
	expired := s.want.Expires && past.Fingerprint == next.Fingerprint
	overwritesEdit := forced || !recorded || s.updateIsDue(next.Fingerprint)

	var err error
	switch {
	case s.found == "" && expired && !forced:
		p.leaveAlone(s.left("it was dropped there"))
	case s.found == "":
		next.Inherited = false
		p.report(s, Add, "")
		err = ed.write()
	case s.found == next.Fingerprint:
		isPlaybooks := recorded || s.ours || p.namesLinkedDir(s.want.Value)
		if !isPlaybooks && !s.file.record.Inherited {
			return nil // The user has the same. With no record, it stays theirs.
		}
		next.Inherited = next.Inherited || !isPlaybooks
	case isUnedited(s.found, past):
		p.report(s, Update, "")
		err = ed.write()
	case s.ours && overwritesEdit:
		if err := p.saveEdit(s, ed, Update); err != nil {
			return err
		}
		past.SavedEdits = s.past.SavedEdits
		err = ed.write()
	case forced:
		next.Inherited = false
		next.Original, err = p.replaceOriginal(s, ed)
	case p.originalIsBack(s):
		p.leaveAlone(s.left("your original is back"))
		return nil
	case recorded:
		p.leaveEdited(s, "you changed it")
		next = past
		next.Retired = false
	default:
		if !s.want.Fallback && !ed.equivalent() {
			p.leaveAlone(s.left("yours differs"))
		}
		return nil
	}
	if err != nil {
		return err
	}

	next.Remember(past)
	for _, c := range s.claims {
		next.Slot = c.Slot
		next.Origin = c.Origin
		p.addRecord(next)
	}
	s.installed = true
	return p.ensureKept(next.Original.KeptName)
}

// updateIsDue reports whether the claim differs from the version that the user edited. An edit must not hold that back.
// That version is the last one written, unless an older copy of the file has brought back an earlier edit.
func (s *slot) updateIsDue(wanted string) bool {
	if edited, saved := s.past.SavedEdits[s.found]; saved && edited != wanted {
		return true
	}
	return slices.ContainsFunc(s.records, func(r *receipt.Record) bool { return r.Fingerprint != wanted })
}

// planUnclaimed takes playbook's version out of a slot that is no longer claimed.
func (p *planner) planUnclaimed(s *slot, ed editor) error {
	if s.past.Inherited {
		if s.holdsKnownValue() {
			left := s.left("it was there before this install, so it may be yours")
			left.Unsure = true
			p.leaveAlone(left)
			p.addRecord(*s.past)
		}
		return nil
	}
	defer p.retire(s) // afterwards, when a saved edit is known
	switch {
	case s.past.Original.Is(s.found):
		_, err := p.takeKept(s.past.Original.KeptName) // It is back already.
		return err
	case s.found == "" || isUnedited(s.found, *s.past):
		return p.putBackOrClear(s, ed)
	case s.ours:
		if err := p.saveEdit(s, ed, Remove); err != nil {
			return err
		}
		if restored, err := p.putBackOriginal(s, ed); err != nil || restored {
			return err
		}
		return ed.clear()
	case !p.originalIsBack(s):
		p.leaveEdited(s, "you changed it")
	}
	return nil
}

func (p *planner) putBackOrClear(s *slot, ed editor) error {
	if restored, err := p.putBackOriginal(s, ed); err != nil || restored || s.found == "" {
		return err
	}
	p.report(s, Remove, "")
	return ed.clear()
}

// putBackOriginal puts back what --force replaced in a slot, and reports whether there was such a thing.
func (p *planner) putBackOriginal(s *slot, ed editor) (restored bool, err error) {
	original, err := p.takeKept(s.past.Original.KeptName)
	if err != nil || original.Type == fsutil.Absent {
		return false, err
	}
	p.report(s, Restore, "")
	return true, ed.putBack(original)
}

// isUnedited reports whether a fingerprint is of something that playbook wrote, now or earlier.
func isUnedited(found string, past receipt.Record) bool {
	return past.Knows(found) || found == otherBinary
}

// holdsKnownValue reports whether the slot holds something that its records say playbook wrote.
func (s *slot) holdsKnownValue() bool { return s.found != "" && s.past.Knows(s.found) }

// saveEdit keeps a copy of what may be the user's edit to something of ours, and reports the change that follows.
func (p *planner) saveEdit(s *slot, ed editor, verb Verb) error {
	edited, err := ed.copyEdit()
	if err != nil {
		return err
	}
	if edited.Type == fsutil.Absent {
		p.report(s, verb, "")
		return nil
	}
	name, err := p.putKept(s.Slot, s.found, edited)
	p.report(s, verb, p.keptPath(name))
	past := *s.past
	past.RememberEdit(s.found, past.Fingerprint)
	s.past = &past
	return err
}

// replaceOriginal sets the user's version aside, and writes the claim.
func (p *planner) replaceOriginal(s *slot, ed editor) (receipt.Original, error) {
	original, err := ed.replace()
	if err != nil {
		return receipt.Original{}, err
	}
	name, err := p.putKept(s.Slot, s.found, original)
	p.report(s, Replace, p.keptPath(name))
	return receipt.NewOriginal(name, s.found), err
}

// report notes a change to a slot. saved is where the user's version went, if anywhere.
func (p *planner) report(s *slot, verb Verb, saved string) {
	change := Change{Origin: s.Origin, Verb: verb, Path: s.Path, Saved: saved, CameBack: s.cameBack && !s.ours}
	if s.claimed() {
		change.Link = s.want.Node.Type == fsutil.Link
		change.Command = s.want.Command
	} else if s.Kind == claim.Entry {
		change.Link = isLink(cmp.Or(s.found, s.past.Fingerprint))
	}
	p.addChange(change)
	s.changed = true
}

func (s *slot) left(reason string) LeftAlone {
	return LeftAlone{Origin: s.Origin, Path: s.Path, Reason: reason}
}

func (p *planner) leaveEdited(s *slot, reason string) {
	left := s.left(reason)
	left.Edited = true
	p.leaveAlone(left)
}

func isLink(fingerprint string) bool {
	return strings.HasPrefix(fingerprint, fsutil.NewLink("").Fingerprint())
}
