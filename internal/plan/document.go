package plan

import (
	"slices"

	"playbook/internal/claim"
	"playbook/internal/edit"
)

// document is a settings file being edited.
type document struct {
	edit.Document
	*file
	format edit.Format
	peeked arrayCache // as they were before the run
}

// planDocument plans every slot of a settings file, and returns its new text.
func (p *planner) planDocument(f *file, text []byte) ([]byte, error) {
	d, err := parseDocument(f, text)
	if err != nil {
		return text, p.failUnlessFileIsDormant(err, f)
	}
	for _, s := range f.slots {
		s.enclosed = !s.claimed() && d.insideOurValue(s)
	}
	f.olderCopy = d.isOlderCopy()

	values, arrays := inPlanningOrder(f.slots)
	for _, s := range values {
		if err := p.planSlot(s, &valueEditor{d, s}); err != nil {
			return nil, err
		}
	}
	for _, slots := range arrays {
		if err := p.planArray(d, slots); err != nil {
			return nil, err
		}
	}
	pruned := p.pruneContainers(d)

	changed := slices.ContainsFunc(f.slots, func(s *slot) bool { return s.changed })
	givenUp := slices.ContainsFunc(f.slots, func(s *slot) bool {
		return s.live() && !s.installed && !s.records[0].Inherited
	})
	if p.keepsRetired() && (changed || givenUp) {
		d.addToHistory()
	}
	if !pruned && !changed {
		return text, nil
	}
	return d.Bytes()
}

func parseDocument(f *file, text []byte) (d *document, err error) {
	d = &document{file: f, peeked: arrayCache{}}
	if f.slots != nil {
		d.format = f.slots[0].Format
	} else {
		d.format = f.containers[0].Format
	}
	d.Document, err = edit.Parse(d.format, text)
	return d, err
}

// inPlanningOrder lists the values, and the elements of each array.
// One value may lie inside another, so those that go come before those that are claimed. Of those that go, the ones
// with an original come last: an original that is back is only recognised once playbook's values are out of it.
func inPlanningOrder(slots []*slot) (values []*slot, arrays [][]*slot) {
	var going, withOriginal, claimed []*slot
	for _, s := range slots {
		switch {
		case s.Kind == claim.Element:
			at := slices.IndexFunc(arrays, func(array []*slot) bool { return slices.Equal(array[0].Key, s.Key) })
			if at < 0 {
				arrays = append(arrays, []*slot{s})
			} else {
				arrays[at] = append(arrays[at], s)
			}
		case s.claimed():
			claimed = append(claimed, s)
		case s.past.Original.KeptName != "":
			withOriginal = append(withOriginal, s)
		default:
			going = append(going, s)
		}
	}
	return slices.Concat(going, withOriginal, claimed), arrays
}

// insideOurValue reports whether a slot lies in a larger value that playbook wrote, as a timeout does in a server.
func (d *document) insideOurValue(inner *slot) bool {
	for length := 1; length < len(inner.Key); length++ {
		outer := d.byAddress[claim.Slot{Kind: claim.Value, Key: inner.Key[:length]}.Address()]
		if outer != nil && outer.recorded() && outer.past.Knows(d.peek(outer)) {
			return true
		}
	}
	return false
}

// peek fingerprints what a slot holds before any edit, or returns "". Planning the slot reports any trouble.
func (d *document) peek(s *slot) string {
	if s.Kind != claim.Element {
		found, _ := d.fingerprintOf(s.Key)
		return found
	}
	a, err := d.peeked.of(d.Document, s.Slot)
	if err != nil {
		return ""
	}
	return a.fingerprintAt(a.find(s, nil))
}
