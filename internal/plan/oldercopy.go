package plan

import (
	"slices"
	"strings"

	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// isOlderCopy reports whether something that playbook removed is in the document because an older copy of the whole
// file was written back, and not because the user added it. retired.go has an example. Either sign is enough:
//
//   - The file holds just the set of playbook's settings that it held at some earlier time.
//   - Some slot has gone back to how it was before playbook last changed it.
func (d *document) isOlderCopy() bool {
	somethingIsBack := slices.ContainsFunc(d.slots, func(s *slot) bool { return s.retired() && d.peekOwn(s) != "" })
	// Placeholders that playbook removed may be back too, and they have no slot to look into.
	isRetiredCount := func(c receipt.Container) bool { return c.Retired && c.IsCount() }
	hadPlaceholders := slices.ContainsFunc(d.containers, isRetiredCount)
	if !somethingIsBack && !hadPlaceholders {
		return false
	}
	if somethingIsBack && slices.Contains(d.record.History, d.hashKnown(d.peekOwn)) {
		return true
	}
	return slices.ContainsFunc(d.slots, func(s *slot) bool { return s.undoesChange(d.peekOwn(s)) })
}

// peekOwn is peek, except that a slot inside a larger value of playbook's counts as empty: what is there is part of
// that value. If such a slot is live, the larger value has come back in place of the user's, which undoes a change.
func (d *document) peekOwn(s *slot) string {
	if d.insideOurValue(s) {
		return ""
	}
	return d.peek(s)
}

// undoesChange reports whether what was found in a slot undoes a change of playbook's. An edit is no sign of that.
func (s *slot) undoesChange(found string) bool {
	if !s.live() {
		return s.past.Ours && found != "" // The user would not add what can only be playbook's.
	}
	if found == s.past.Fingerprint {
		return false
	}
	return found == "" || s.past.Knows(found) || s.past.Original.Is(found)
}

// addToHistory notes which of playbook's settings the document held before this run, for a later isOlderCopy.
// The disk and the receipt may disagree on that, and a copy of either state may be around.
func (d *document) addToHistory() {
	if slices.ContainsFunc(d.slots, (*slot).live) {
		d.record.Remember(d.hashKnown(func(s *slot) string { return s.found }))
		d.record.Remember(d.hashRecorded())
	}
}

// hashKnown sums up the slots in which look finds something that playbook wrote.
func (d *document) hashKnown(look func(*slot) string) string {
	var settings []string
	for _, s := range d.slots {
		if found := look(s); found != "" && s.past.Knows(found) {
			settings = append(settings, s.Address()+found)
		}
	}
	return hashSet(settings)
}

// hashRecorded sums up the settings that the receipt says are in the document.
func (d *document) hashRecorded() string {
	var settings []string
	for _, s := range d.slots {
		if s.live() && s.past.Fingerprint != "" {
			settings = append(settings, s.Address()+s.past.Fingerprint)
		}
	}
	return hashSet(settings)
}

func hashSet(lines []string) string {
	slices.Sort(lines)
	return fsutil.Hash([]byte(strings.Join(lines, "\n")))
}
