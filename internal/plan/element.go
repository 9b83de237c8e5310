package plan

import (
	"encoding/json"
	"slices"

	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// arrayPlan is an array whose slots are being planned. Additions wait for flush, as removals do.
type arrayPlan struct {
	*array
	document         *document
	slots            []*slot
	toAdd            []*slot
	mostPlaceholders int // the most that playbook ever left, which an older copy of the file may have
}

// planArray plans the slots of one array.
func (p *planner) planArray(d *document, slots []*slot) error {
	read, err := readArray(d.Document, slots[0].Key, *slots[0].Shape)
	if err != nil {
		return p.failUnlessDormant(err, slots...)
	}
	a := &arrayPlan{array: read, document: d, slots: slots}
	a.takePlaceholderCounts()
	firstRecord := len(p.plan.Receipt.Records)
	for _, s := range slots {
		s.userPlaceholder = s.past.UserPlaceholder
		if err := p.planSlot(s, &elementEditor{arrayPlan: a, slot: s, at: a.find(s, slots)}); err != nil {
			return err
		}
	}
	if err := a.flush(); err != nil {
		return err
	}
	a.putPlaceholderCounts()

	// Only now is it known which placeholder each new element took.
	records := p.plan.Receipt.Records[firstRecord:]
	for i, record := range records {
		if a.shape.Positional && !record.Retired {
			records[i].UserPlaceholder = d.byAddress[record.Address()].userPlaceholder
		}
	}
	return nil
}

// Placeholders all look alike, so the receipt counts playbook's, in a Container that IsCount. For example:
//
//  1. An array holds playbook's group and then the user's. Playbook's goes, and leaves a placeholder: the count is 1.
//  2. A new group of playbook's takes that place. The count is 0, and the 1 stays as a retired count.
//  3. An older copy of the file brings the placeholder back. The retired count says that it is playbook's.

// takePlaceholderCounts moves the counts of playbook's placeholders out of the file's containers.
func (a *arrayPlan) takePlaceholderCounts() {
	isCount := func(c receipt.Container) bool { return c.IsCount() && slices.Equal(c.Key, a.key) }
	for _, count := range filter(a.document.containers, isCount) {
		a.mostPlaceholders = max(a.mostPlaceholders, count.Placeholders)
		if !count.Retired || a.document.olderCopy {
			a.ourPlaceholders = max(a.ourPlaceholders, count.Placeholders)
		}
	}
	a.document.containers = slices.DeleteFunc(a.document.containers, isCount)
	// If an element has gone that stood in the user's placeholder, the file may be from before, and have theirs again.
	usersAgain := filter(a.slots, func(s *slot) bool {
		return s.live() && s.past.UserPlaceholder != "" && a.find(s, a.slots) == nil
	})
	a.ourPlaceholders = min(a.ourPlaceholders, max(0, a.countPlaceholders()-len(usersAgain)))
}

// putPlaceholderCounts adds the present count to the file's containers, and the highest as a retired one.
func (a *arrayPlan) putPlaceholderCounts() {
	d := a.document
	count := receipt.Container{Path: d.shown, Format: d.format, Key: a.key, Placeholders: a.ourPlaceholders}
	if a.ourPlaceholders > 0 {
		d.containers = append(d.containers, count)
	}
	if a.mostPlaceholders > a.ourPlaceholders {
		count.Placeholders = a.mostPlaceholders
		count.Retired = true
		d.containers = append(d.containers, count)
	}
}

func (a *arrayPlan) flush() error {
	if err := a.flushRemovals(); err != nil {
		return err
	}
	for _, s := range a.toAdd {
		if err := a.add(s); err != nil {
			return err
		}
	}
	trimmed, err := a.trimPlaceholders()
	if trimmed {
		a.slots[0].changed = true // so that the file is written
	}
	return err
}

// add puts a slot's claim in place of the first placeholder, or else at the end.
func (a *arrayPlan) add(s *slot) error {
	s.userPlaceholder = ""
	free := slices.IndexFunc(a.elements, a.shape.IsPlaceholder)
	if free < 0 {
		a.elements = append(a.elements, s.want.Value)
		created, err := a.doc.Append(a.key, s.want.Value)
		a.document.addContainers(created)
		return err
	}
	// Playbook's placeholders are where it once appended, so if the user has any, theirs is the first.
	isUsers := a.countPlaceholders() > a.ourPlaceholders
	a.elements[free] = s.want.Value
	placeholder, err := a.doc.SetAside(a.elementKey(free), s.want.Value)
	if isUsers {
		s.userPlaceholder = placeholder
	} else {
		a.ourPlaceholders--
	}
	return err
}

// elementEditor edits one member of an array.
type elementEditor struct {
	*arrayPlan
	slot *slot
	at   *position // nil when absent
}

// alone reports whether the member is there, and has its element to itself.
func (e *elementEditor) alone() bool { return e.at != nil && e.at.siblings == 0 }

func (e *elementEditor) removeIfPresent() {
	if e.at != nil {
		e.toRemove = append(e.toRemove, *e.at)
	}
}

func (e *elementEditor) inspect() (inspection, error) {
	return e.slot.holding(e.fingerprintAt(e.at)), nil
}

func (e *elementEditor) write() error {
	if !e.alone() {
		// A group's own fields apply to the user's members too, so ours moves out rather than change them.
		e.removeIfPresent()
		e.toAdd = append(e.toAdd, e.slot)
		return nil
	}
	if e.shape.Compare != nil {
		return e.writeFields()
	}
	return e.set(e.elementKey(e.at.element), e.slot.want.Value)
}

// writeFields leaves alone the fields that another program keeps in our element.
func (e *elementEditor) writeFields() error {
	var fields map[string]json.RawMessage
	err := json.Unmarshal(e.slot.want.Value, &fields)
	if err != nil {
		return err
	}
	for _, name := range slices.Concat(e.shape.Compare, e.shape.AlsoWrite) {
		key := e.elementKey(e.at.element, name)
		if fields[name] == nil {
			err = e.doc.Delete(key)
		} else {
			err = e.set(key, fields[name])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *elementEditor) clear() error {
	if e.slot.userPlaceholder != "" && e.alone() {
		e.elements[e.at.element] = e.shape.Placeholder()
		return e.doc.PutBack(e.elementKey(e.at.element), e.slot.userPlaceholder)
	}
	e.removeIfPresent()
	return nil
}

func (e *elementEditor) replace() (fsutil.Node, error) {
	if !e.alone() {
		return keptText(string(e.at.view)), e.write()
	}
	original, err := e.doc.SetAside(e.elementKey(e.at.element), e.slot.want.Value)
	return keptText(original), err
}

func (e *elementEditor) putBack(original fsutil.Node) error {
	if e.alone() {
		return e.doc.PutBack(e.elementKey(e.at.element), string(original.Content))
	}
	// PutBack keeps the original's exact text, but needs an element to replace.
	e.removeIfPresent()
	empty := json.RawMessage("{}")
	e.elements = append(e.elements, empty)
	if _, err := e.doc.Append(e.key, empty); err != nil {
		return err
	}
	return e.doc.PutBack(e.elementKey(len(e.elements)-1), string(original.Content))
}

// copyEdit has nothing to save from a stray, which no receipt describes: the backup holds it.
func (e *elementEditor) copyEdit() (fsutil.Node, error) {
	if e.slot.stray() {
		return fsutil.Node{}, nil
	}
	return keptText(string(e.at.view)), nil
}

func (e *elementEditor) equivalent() bool { return false }
