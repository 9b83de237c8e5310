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
func (p *planner) keepsRetired() bool { return !p.uninstalling() && !p.in.ForgetRemoved }

// retire puts a slot's record into the next receipt as a retired one, where that is of use.
func (p *planner) retire(s *slot) {
	if !p.keepsRetired() || !s.recorded() || s.Owner == "" {
		return
	}
	// A link of playbook's needs no record to be known, and git takes a project's files back along with its receipt.
	if s.Kind == claim.Entry && (isLink(s.past.Fingerprint) || p.in.Store.Committed) {
		return
	}
	record := *s.past
	record.Retired = true
	p.addRecord(record)
}

// planRetired decides what happens to a retired slot. It holds one of these:
//
//   - Something that came back: an old value in an older copy of the file, or what can only be playbook's.
//   - An old value that the user has typed in. The record ends, so that no later run takes it for playbook's.
//   - Nothing, or something else of the user's, such as the original that --force had replaced. The record stays.
func (p *planner) planRetired(s *slot, ed editor) error {
	// The original is the user's, even if playbook once wrote the same.
	holdsOriginal := s.past.Original.Is(s.found)
	holdsOldValue := s.holdsKnownValue() && !holdsOriginal
	// Nobody types a whole entry in again.
	typedIn := holdsOldValue && !s.file.olderCopy && !s.file.isEntry
	holdsOurs := s.ours && s.found != ""
	if holdsOurs || holdsOldValue && !typedIn {
		return p.planCameBack(s, ed)
	}

	if s.claimed() {
		if err := p.planClaimedAgain(s, ed); err != nil || s.installed {
			return err
		}
	}
	// The kept folder still has the original if the slot was given up with an edit in it.
	// A takeover that shares the copy drops it itself.
	if p.uninstalling() && holdsOriginal && !p.holdsTakenOver(s) {
		return p.dropKept(s.past.Original.KeptName)
	}
	if !typedIn {
		p.retire(s)
	}
	return nil
}

// planCameBack treats a slot as if playbook had never cleared it.
func (p *planner) planCameBack(s *slot, ed editor) error {
	p.reclaimContainers(s)
	if s.claimed() {
		return p.planClaimed(s, ed, tenure{Record: *s.past, holdsSlot: true})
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
	return p.planClaimed(s, ed, tenure{Record: earlier})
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
	inUse := func(s *slot) bool { return s.claimed() || s.stray() || s.live() }
	if slices.ContainsFunc(slots, inUse) {
		return err
	}
	for _, s := range slots {
		p.retire(s)
	}
	return nil
}
