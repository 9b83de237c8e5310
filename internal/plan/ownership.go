package plan

import (
	"slices"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// This file is the ownership table of docs/installed.md. It is written once, for every kind of claim.

// editor reads and changes one slot in the draft. Each kind of claim has its own.
type editor interface {
	inspect() (inspection, error)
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

// inspection is what an editor finds in a slot.
type inspection struct {
	found  string // its fingerprint, or "" if nothing is there
	ours   bool   // it can only be playbook's
	sealed bool   // it is a generated file whose checksum holds, so it has no edit to save
}

// holding is the inspection of a slot whose content says nothing of whose it is.
func (s *slot) holding(fingerprint string) inspection {
	ours := s.foundBySearch ||
		slices.ContainsFunc(s.claims, func(c *claim.Claim) bool { return c.Ours }) ||
		slices.ContainsFunc(s.records, func(r *receipt.Record) bool { return r.Ours })
	return inspection{found: fingerprint, ours: ours}
}

// planSlot decides what happens to one slot.
func (p *planner) planSlot(s *slot, ed editor) error {
	inspected, err := ed.inspect()
	if err != nil {
		return p.failUnlessDormant(err, s)
	}
	s.inspection = inspected
	if p.verifying {
		p.verify(s)
		return nil
	}
	if s.enclosed {
		s.found = "" // It counts as empty, since the larger value's slot deals with what is there.
	}
	switch {
	case s.retired():
		return p.planRetired(s, ed)
	case s.claimed():
		return p.planClaimed(s, ed, tenure{Record: *s.past, holdsSlot: s.live()})
	}
	return p.planUnclaimed(s, ed)
}

// tenure is what counts of a slot's past when it is claimed.
type tenure struct {
	receipt.Record      // what playbook wrote there before
	holdsSlot      bool // the slot is still playbook's, whatever it holds now
}

// outcome is what happens to a claimed slot.
type outcome int

const (
	// After these the slot is playbook's, and has a record.
	addClaim       outcome = iota // it is empty
	leaveEmpty                    // its harness has let the claim expire
	keepClaim                     // it holds the claim already
	inheritClaim                  // the same, but from another machine, so it may be the user's
	updateClaim                   // it holds an earlier claim
	overwriteEdit                 // it is ours, so the user's edit is saved and overwritten
	replaceByForce                // the user's version becomes an original
	leaveEdit                     // the user's edit stays

	// After these it is the user's, and has no live record.
	giveBack       // the claim has become the same as the original that --force replaced
	leaveEqual     // they have the same
	leaveOriginal  // what a takeover set aside is back
	leaveDifferent // they have something else
)

// outcomeOf is the table itself. The first row that fits decides.
func (p *planner) outcomeOf(s *slot, held tenure, wanted string) outcome {
	forced := s.want.Force || p.in.Force && !s.want.Fallback
	switch s.found {
	case "":
		expired := s.want.Expires && held.Fingerprint == wanted
		if expired && !forced {
			return leaveEmpty
		}
		return addClaim
	case wanted:
		if held.holdsSlot || s.ours || p.namesLinkedDir(s.want.Value) {
			return keepClaim
		}
		if s.file.record.Inherited {
			return inheritClaim
		}
		return leaveEqual
	}

	editMayStay := held.holdsSlot && !forced && !s.updateIsDue(wanted)
	switch {
	case isUnedited(s.found, held.Record):
		if held.Original.Is(wanted) && s.Kind != claim.Entry {
			return giveBack // Writing the claim would lose how the user had spelled it.
		}
		return updateClaim
	case s.ours && !editMayStay:
		return overwriteEdit
	case forced:
		return replaceByForce
	case p.holdsTakenOver(s):
		return leaveOriginal
	case held.holdsSlot:
		return leaveEdit
	}
	return leaveDifferent
}

// planClaimed brings a slot into line with its claim, unless the user's version is to stay.
func (p *planner) planClaimed(s *slot, ed editor, held tenure) error {
	next := receipt.Record{
		Fingerprint: s.want.Fingerprint(),
		Ours:        s.want.Ours,
		Items:       s.want.Items,
		Private:     s.want.Private && s.Kind != claim.Entry && !p.in.Store.Committed,
		Original:    held.Original,
		Inherited:   held.Inherited,
	}
	var err error
	switch p.outcomeOf(s, held, next.Fingerprint) {
	case giveBack:
		restored, err := p.putBackOriginal(s, ed)
		if err != nil || restored {
			p.retire(s)
			return err
		}
		held.Original = receipt.Original{} // Its copy has gone, so this is a plain update.
		return p.planClaimed(s, ed, held)
	case leaveEqual:
		return nil
	case leaveOriginal:
		p.leaveAlone(s.leftAlone("your original is back"))
		return nil
	case leaveDifferent:
		if !s.want.Fallback && !ed.equivalent() {
			p.leaveAlone(s.leftAlone("yours differs"))
		}
		return nil

	case keepClaim:
		return p.recordClaims(s, next, held)
	case addClaim:
		next.Inherited = false
		p.report(s, Add, "")
		err = ed.write()
	case leaveEmpty:
		p.leaveAlone(s.leftAlone("it was dropped there"))
	case inheritClaim:
		next.Inherited = true
	case updateClaim:
		p.report(s, Update, "")
		err = ed.write()
	case overwriteEdit:
		if err := p.saveEdit(s, ed, Update); err != nil {
			return err
		}
		next.SavedEdits = s.past.SavedEdits
		err = ed.write()
	case replaceByForce:
		next.Inherited = false
		next.Original, err = p.replaceOriginal(s, ed)
	case leaveEdit:
		p.leaveEdited(s)
		next = held.Record
		next.Retired = false
	}
	if err != nil {
		return err
	}
	return p.recordClaims(s, next, held)
}

// recordClaims makes a slot playbook's in the next receipt, with one record for each of its claims.
func (p *planner) recordClaims(s *slot, next receipt.Record, held tenure) error {
	next.Remember(held.Record)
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
			left := s.leftAlone("it was there before this install, so it may be yours")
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
	case !p.holdsTakenOver(s):
		p.leaveEdited(s)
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
