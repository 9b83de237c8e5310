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
	somethingIsBack := false
	for _, s := range filter(d.slots, (*slot).retired) {
		s.found = d.peek(s)
		if s.found != "" && !s.enclosed {
			somethingIsBack = true
		}
	}
	// Placeholders that playbook removed may be back too, and they have no slot to look into.
	hadPlaceholders := slices.ContainsFunc(d.containers, func(c receipt.Container) bool {
		return c.Retired && c.Placeholders > 0
	})
	if !somethingIsBack && !hadPlaceholders {
		return false
	}

	for _, s := range filter(d.slots, (*slot).live) {
		if !d.insideOurValue(s) {
			s.found = d.peek(s)
		}
	}
	seenBefore := somethingIsBack && slices.Contains(d.record.History, d.hashFound())
	return seenBefore || slices.ContainsFunc(d.slots, (*slot).wentBack)
}

// wentBack reports whether a slot is as it was before playbook last changed it. An edit is no sign of that.
func (s *slot) wentBack() bool {
	if !s.live() {
		return s.past.Ours && s.found != "" // The user would not add what can only be playbook's.
	}
	if s.found == s.past.Fingerprint {
		return false
	}
	return s.found == "" || s.past.Knows(s.found) || s.past.Original.Is(s.found)
}

// addToHistory notes which of playbook's settings the document held before this run, for a later isOlderCopy.
// The disk and the receipt may disagree on that, and a copy of either state may be around.
func (d *document) addToHistory() {
	if slices.ContainsFunc(d.slots, (*slot).live) {
		d.record.Remember(d.hashFound())
		d.record.Remember(d.hashRecorded())
	}
}

// hashFound sums up the settings of playbook's that were found in the document.
func (d *document) hashFound() string {
	var settings []string
	for _, s := range d.slots {
		if s.holdsKnownValue() {
			settings = append(settings, s.Address()+s.found)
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
