package plan

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// What playbook removes can come back: an editor or a running harness writes its older copy of the file.
// So the receipt keeps a retired record of it. When the same value is found there again, it is playbook's if
//   - it can only be playbook's, or
//   - something that playbook wrote later is missing or has its earlier value, or
//   - the file holds just the set of playbook's entries that it held at some earlier time.
// Otherwise the user has added it to the present file, and it is theirs.

// live reports whether the slot is installed, by the receipt.
func (s *slot) live() bool {
	return slices.ContainsFunc(s.records, func(r *receipt.Record) bool { return !r.Retired })
}

// dormant reports whether the slot is only remembered, so that nothing in it can fail a run.
func (s *slot) dormant() bool { return s.want == nil && !s.stray && !s.live() }

func allDormant(slots []*slot) bool {
	return !slices.ContainsFunc(slots, func(s *slot) bool { return !s.dormant() })
}

// remembers reports whether the next receipt keeps what this run removes.
func (p *planner) remembers() bool { return !p.uninstalling() && !p.Forget }

// retire keeps the record of a slot that is no longer claimed.
func (p *planner) retire(s *slot, past receipt.Record) {
	if !p.remembers() || s.records == nil || s.Owner == "" {
		return
	}
	// A link of playbook's needs no record to be known, and git takes a project's files back along with its receipt.
	if s.Kind == claim.Entry && (isLink(past.Fingerprint) || p.Store.Committed) {
		return
	}
	past.Retired = true
	p.plan.Receipt.Records = append(p.plan.Receipt.Records, past)
}

// sortRetired puts the retired records last, in an order that does not depend on the run.
func sortRetired(records []receipt.Record) {
	isRetired := func(r receipt.Record) bool { return r.Retired }
	if !slices.ContainsFunc(records, isRetired) {
		return
	}
	retired := slices.DeleteFunc(slices.Clone(records), func(r receipt.Record) bool { return !r.Retired })
	slices.SortFunc(retired, func(a, b receipt.Record) int {
		return strings.Compare(a.Path+a.Address(), b.Path+b.Address())
	})
	live := slices.DeleteFunc(records, isRetired)
	copy(records[len(live):], retired)
}

// keepRetired carries a dormant slot's record into the next receipt.
func (p *planner) keepRetired(s *slot) {
	past, _ := s.history()
	p.retire(s, past)
}

// settleRetired settles a slot that playbook once wrote and has since cleared.
func (p *planner) settleRetired(s *slot, at holder, past receipt.Record) error {
	known := s.found != "" && past.Knows(s.found) && !past.Displaced.Is(s.found)
	olderCopy := s.file.whole || s.file.olderCopy
	if s.found != "" && (s.ours || known && olderCopy) {
		p.reclaimContainers(s)
		if s.want == nil {
			s.cameBack = true
			return p.release(s, at, past)
		}
		return p.hold(s, at, past, true)
	}
	if s.want != nil {
		// The earlier values stay known, unless the user has made one of them their own.
		var earlier receipt.Record
		if s.found == "" || !past.Knows(s.found) {
			earlier.Succeed(past)
		}
		s.vacancy = ""
		if err := p.hold(s, at, earlier, false); err != nil || s.installed {
			return err
		}
	}
	if !known {
		p.retire(s, past)
	}
	return nil
}

// reclaimContainers makes playbook's again what it had made to hold a slot: tables, the file and its folders.
func (p *planner) reclaimContainers(s *slot) {
	for i, container := range s.file.containers {
		if edit.HasPrefix(s.Key, container.Key) {
			s.file.containers[i].Retired = false
		}
	}
	for path := s.file.path; p.removed[path] || path == s.file.path; path = filepath.Dir(path) {
		if p.removed[path] {
			p.created[path] = true
		}
	}
}

// findRetired looks into each retired slot, and reports whether any has something in it.
func (d *document) findRetired() (found bool) {
	for _, s := range d.slots {
		if s.records == nil || s.live() {
			continue
		}
		s.found = d.peek(s)
		if s.found != "" && !s.enclosed {
			found = true
		}
	}
	return found
}

// findLive looks into each slot that is installed.
func (d *document) findLive() {
	for _, s := range d.slots {
		if s.live() && !d.insideOurValue(s) {
			s.found = d.peek(s)
		}
	}
}

// detectOlderCopy sets olderCopy, where something that playbook removed may be back: an entry, or an empty element.
func (d *document) detectOlderCopy() {
	entryIsBack := d.findRetired()
	hadHoles := slices.ContainsFunc(d.containers, func(c receipt.Container) bool { return c.Retired && c.Holes > 0 })
	if !entryIsBack && !hadHoles {
		return
	}
	d.findLive()
	seenBefore := entryIsBack && slices.Contains(d.record.History, d.entriesOnDisk())
	d.olderCopy = seenBefore || slices.ContainsFunc(d.slots, (*slot).wentBack)
}

// wentBack reports whether a slot is as it was before playbook last changed it. An edit of the user's is no sign of that.
func (s *slot) wentBack() bool {
	past, _ := s.history()
	switch {
	case !s.live():
		return past.Ours && s.found != ""
	case s.found == past.Fingerprint:
		return false
	}
	return s.found == "" || past.Knows(s.found) || past.Displaced.Is(s.found)
}

// peek fingerprints what a slot holds, or returns "". Settling the slot reports any trouble.
func (d *document) peek(s *slot) string {
	var at holder = &value{d, s}
	if s.Kind == claim.Element {
		a, err := d.peekArray(s)
		if err != nil {
			return ""
		}
		at = a.holder(s)
	}
	found, _ := at.current()
	return found
}

func (d *document) peekArray(s *slot) (a *array, err error) {
	name := claim.Dotted(s.Key)
	if d.peeked[name] == nil {
		if a, err = readArray(d.Document, s.Key, *s.Shape); err != nil {
			return nil, err
		}
		d.peeked[name] = a
	}
	return d.peeked[name], nil
}

// rememberEntries notes which of playbook's entries the document held before this run changed it.
func (d *document) rememberEntries() {
	if !slices.ContainsFunc(d.slots, (*slot).live) {
		return
	}
	d.record.Remember(d.entriesOnDisk())
	d.record.Remember(d.hashEntries(func(s *slot, past receipt.Record) string {
		if !s.live() {
			return ""
		}
		return past.Fingerprint
	}))
}

func (d *document) entriesOnDisk() string {
	return d.hashEntries(func(s *slot, past receipt.Record) string {
		if !past.Knows(s.found) {
			return ""
		}
		return s.found
	})
}

// hashEntries sums up the slots for which there is a fingerprint.
func (d *document) hashEntries(fingerprintOf func(*slot, receipt.Record) string) string {
	var entries []string
	for _, s := range d.slots {
		past, _ := s.history()
		if fingerprint := fingerprintOf(s, past); fingerprint != "" {
			entries = append(entries, s.Address()+fingerprint)
		}
	}
	slices.Sort(entries)
	return fsutil.Hash([]byte(strings.Join(entries, "\n")))
}
