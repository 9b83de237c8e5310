package plan

import (
	"path/filepath"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/receipt"
)

// What playbook removes can come back. For example:
//
//  1. The profile "work" sets TEAM in settings.json, and an editor has that file open.
//  2. A switch to the profile "home" removes TEAM.
//  3. The editor saves its older copy of the file, with TEAM in it.
//
// With no record, TEAM would now count as the user's, and stay for good. So step 2 retires the record instead of
// dropping it, and the next run removes TEAM again. But had the user typed TEAM in at step 3, it would have to stay.
// oldercopy.go tells the two cases apart, and this file acts on its answer.

// retired reports whether playbook once wrote the slot, and has since cleared it.
func (s *slot) retired() bool { return s.recorded() && !s.live() }

// keepsRetired reports whether the next receipt remembers what has been removed.
func (p *planner) keepsRetired() bool { return !p.uninstalling() && !p.ForgetRemoved }

// retire puts a slot's record into the next receipt as a retired one, where that is of use.
func (p *planner) retire(s *slot) {
	if !p.keepsRetired() || !s.recorded() || s.Owner == "" {
		return
	}
	// A link of playbook's needs no record to be known, and git takes a project's files back along with its receipt.
	if s.Kind == claim.Entry && (isLink(s.past.Fingerprint) || p.Store.Committed) {
		return
	}
	record := *s.past
	record.Retired = true
	p.addRecord(record)
}

// planRetired decides what happens to a retired slot.
func (p *planner) planRetired(s *slot, ed editor) error {
	// The original that --force set aside is the user's, even if playbook once wrote the same.
	oldValueIsBack := s.holdsKnownValue() && !s.past.Original.Is(s.found)
	// Nobody types a whole entry in again.
	writtenBack := oldValueIsBack && (s.file.olderCopy || s.file.isEntry)
	if writtenBack || s.ours && s.found != "" {
		return p.planCameBack(s, ed)
	}

	// The slot is empty, or holds something of the user's.
	if s.claimed() {
		if err := p.planClaimedAgain(s, ed); err != nil || s.installed {
			return err
		}
	}
	// The original stayed in the kept folder if the slot was given up with an edit in it. It may be back since.
	if p.uninstalling() && s.past.Original.Is(s.found) && !p.originalIsBack(s) {
		return p.dropKept(s.past.Original.KeptName)
	}
	// If the user has typed the old value in, the record ends here, so that no later run takes it for playbook's.
	if !oldValueIsBack {
		p.retire(s)
	}
	return nil
}

// planCameBack treats a slot as if playbook had never cleared it.
func (p *planner) planCameBack(s *slot, ed editor) error {
	p.reclaimContainers(s)
	if s.claimed() {
		return p.planClaimed(s, ed, *s.past, true)
	}
	s.cameBack = true
	return p.planUnclaimed(s, ed)
}

// planClaimedAgain treats a slot as a new one.
// Only its earlier values stay known, unless the user has made one of them their own.
func (p *planner) planClaimedAgain(s *slot, ed editor) error {
	var earlier receipt.Record
	if !s.holdsKnownValue() {
		earlier.Remember(*s.past)
	}
	s.userPlaceholder = ""
	return p.planClaimed(s, ed, earlier, false)
}

// reclaimContainers makes playbook's again what it had made to hold a slot: tables, the file and its folders.
func (p *planner) reclaimContainers(s *slot) {
	for i, container := range s.file.containers {
		if edit.HasPrefix(s.Key, container.Key) {
			s.file.containers[i].Retired = false
		}
	}
	if p.removed[s.file.path] {
		p.created[s.file.path] = true
	}
	for dir := filepath.Dir(s.file.path); p.removed[dir]; dir = filepath.Dir(dir) {
		p.created[dir] = true
	}
}

// failUnlessDormant returns an error that came of reading some slots, unless they are all dormant: retired, and not
// claimed again. The user may put anything there, even a broken file, so the records are just carried over.
func (p *planner) failUnlessDormant(err error, slots ...*slot) error {
	inUse := func(s *slot) bool { return s.claimed() || s.stray || s.live() }
	if slices.ContainsFunc(slots, inUse) {
		return err
	}
	for _, s := range slots {
		p.retire(s)
	}
	return nil
}
