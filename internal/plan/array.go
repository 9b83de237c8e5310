package plan

import (
	"encoding/json"
	"slices"
	"strconv"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// inertItem keeps the place of one of our items in a group that the user added theirs to.
const inertItem = `{"type":"command","command":"true"}`

// array is one array of a document. Removals wait until the end, so that indexes hold while it is settled.
type array struct {
	*document
	key       edit.Key
	shape     claim.Shape
	slots     []*slot
	elements  []json.RawMessage
	byID      map[string][]position
	removed   []position
	added     []*slot
	ourHoles  int // empty elements that we left to keep later ones in place
	mostHoles int // the most that we ever left, which an older copy of the file may have
}

// position is where an item is: in which element, and where in that element's nested array.
type position struct {
	element, item, siblings int
	view                    json.RawMessage
}

func (p *planner) settleArray(a *array) error {
	ids := map[string]bool{}
	for _, s := range a.slots {
		ids[s.ID] = true
	}
	err := a.read(ids)
	if err != nil && allDormant(a.slots) {
		for _, s := range a.slots {
			p.keepRetired(s) // The user has put something of another shape there.
		}
		return nil
	} else if err != nil {
		return err
	}
	for _, s := range a.slots {
		past, _ := s.history()
		s.vacancy = past.Vacancy
	}
	firstRecord := len(p.plan.Receipt.Records)
	for _, s := range a.slots {
		if err := p.settleSlot(s, a.holder(s)); err != nil {
			return err
		}
	}
	if err := a.flush(); err != nil {
		return err
	}
	if a.shape.Positional {
		for i := firstRecord; i < len(p.plan.Receipt.Records); i++ {
			if record := &p.plan.Receipt.Records[i]; !record.Retired {
				record.Vacancy = a.byAddress[record.Address()].vacancy
			}
		}
	}
	return nil
}

// read indexes the items that have one of the ids, or all of them if ids is nil.
func (a *array) read(ids map[string]bool) (err error) {
	if a.elements, err = a.Elements(a.key); err != nil {
		return err
	}
	a.byID = map[string][]position{}
	for i, element := range a.elements {
		items := a.shape.Items(element)
		for j, item := range items {
			if ids == nil || ids[item.ID] {
				a.byID[item.ID] = append(a.byID[item.ID], position{i, j, len(items) - 1, item.View})
			}
		}
	}
	a.takeHoles()
	return nil
}

// takeHoles takes the count of our empty elements out of the file's containers. flush puts the new count in.
func (a *array) takeHoles() {
	a.containers = slices.DeleteFunc(a.containers, func(c receipt.Container) bool {
		if c.Holes == 0 || !slices.Equal(c.Key, a.key) {
			return false
		}
		a.mostHoles = max(a.mostHoles, c.Holes)
		if !c.Retired {
			a.ourHoles = max(a.ourHoles, c.Holes)
		}
		return true
	})
	if a.olderCopy {
		a.ourHoles = a.mostHoles
	}
	if a.ourHoles > 0 {
		present := slices.DeleteFunc(slices.Clone(a.elements), func(e json.RawMessage) bool { return !a.isHole(e) })
		a.ourHoles = min(a.ourHoles, len(present))
	}
}

func (a *array) holder(s *slot) *element {
	e := &element{array: a, slot: s}
	candidates := a.byID[s.ID]
	if s.Nth >= len(candidates) {
		return e
	}
	e.at = &candidates[s.Nth]
	// The user may have added a twin of ours further up; the one that we wrote is ours.
	if past, _ := s.history(); s.Nth == 0 && len(candidates) > 1 && !slices.ContainsFunc(a.slots, func(o *slot) bool { return o != s && o.ID == s.ID }) {
		for i := range candidates {
			if past.Knows(claim.ValueFingerprint(a.shape.Meaning(candidates[i].view))) {
				e.at = &candidates[i]
			}
		}
	}
	return e
}

func (a *array) keyOf(steps ...int) edit.Key {
	key := append(slices.Clone(a.key), strconv.Itoa(steps[0]))
	if len(steps) > 1 {
		key = append(key, a.shape.Within, strconv.Itoa(steps[1]))
	}
	return key
}

func (a *array) hole() json.RawMessage {
	return edit.Encode(map[string][]struct{}{a.shape.Within: {}})
}

func (a *array) isHole(element json.RawMessage) bool {
	return a.shape.Positional && string(edit.Canonical(element)) == string(a.hole())
}

// flush makes the removals, then the additions, then drops the holes that nothing follows.
func (a *array) flush() error {
	slices.SortFunc(a.removed, func(x, y position) int { return slices.Compare([]int{y.element, y.item}, []int{x.element, x.item}) })
	left := map[int]int{} // items that remain in an element
	for _, at := range a.removed {
		if _, seen := left[at.element]; !seen {
			left[at.element] = at.siblings + 1
		}
		left[at.element]--
		if err := a.remove(at, left[at.element]); err != nil {
			return err
		}
	}
	for _, s := range a.added {
		if err := a.add(s); err != nil {
			return err
		}
	}
	for last := len(a.elements) - 1; a.ourHoles > 0 && last >= 0 && a.isHole(a.elements[last]); last-- {
		if err := a.Delete(a.keyOf(last)); err != nil {
			return err
		}
		a.ourHoles--
		a.slots[0].touched = true
	}
	holes := receipt.Container{Path: a.shown, Format: a.format, Key: a.key, Holes: a.ourHoles}
	if a.ourHoles > 0 {
		a.containers = append(a.containers, holes)
	}
	if a.mostHoles > a.ourHoles {
		holes.Holes = a.mostHoles
		holes.Retired = true
		a.containers = append(a.containers, holes)
	}
	return nil
}

func (a *array) remove(at position, othersLeft int) (err error) {
	switch {
	case othersLeft > 0 && a.shape.Positional && at.item < othersLeft:
		_, err = a.Set(a.keyOf(at.element, at.item), json.RawMessage(inertItem))
	case othersLeft > 0:
		err = a.Delete(a.keyOf(at.element, at.item))
	case a.shape.Positional:
		a.elements[at.element] = a.hole()
		a.ourHoles++
		_, err = a.Set(a.keyOf(at.element), a.hole())
	default:
		err = a.Delete(a.keyOf(at.element))
	}
	return err
}

func (a *array) add(s *slot) (err error) {
	s.vacancy = ""
	vacant := -1
	if a.shape.Positional {
		vacant = slices.IndexFunc(a.elements, a.isHole)
	}
	if vacant < 0 {
		a.elements = append(a.elements, s.want.Value)
		return a.remember(a.Append(a.key, s.want.Value))
	}
	a.elements[vacant] = s.want.Value
	s.vacancy, err = a.Displace(a.keyOf(vacant), s.want.Value)
	if a.ourHoles > 0 {
		a.ourHoles--
		s.vacancy = ""
	}
	return err
}

// element holds one item of an array.
type element struct {
	*array
	slot *slot
	at   *position // nil when absent
}

func (e *element) current() (string, error) {
	if e.at == nil {
		return "", nil
	}
	return claim.ValueFingerprint(e.shape.Meaning(e.at.view)), nil
}

func (e *element) write() error {
	switch {
	case e.at == nil:
		e.added = append(e.added, e.slot)
	case e.at.siblings > 0:
		// The group is the user's as well, so ours moves out rather than change its matcher.
		e.removed, e.added = append(e.removed, *e.at), append(e.added, e.slot)
	case e.shape.Compare != nil:
		return e.writeFields()
	default:
		_, err := e.Set(e.keyOf(e.at.element), e.slot.want.Value)
		return err
	}
	return nil
}

// writeFields leaves alone the fields that another program keeps in our element.
func (e *element) writeFields() (err error) {
	var fields map[string]json.RawMessage
	if err = json.Unmarshal(e.slot.want.Value, &fields); err != nil {
		return err
	}
	for _, name := range slices.Concat(e.shape.Compare, e.shape.Along) {
		key := append(e.keyOf(e.at.element), name)
		if fields[name] == nil {
			err = e.Delete(key)
		} else {
			_, err = e.Set(key, fields[name])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *element) clear() error {
	if e.slot.vacancy != "" && e.at.siblings == 0 {
		return e.PutBack(e.keyOf(e.at.element), e.slot.vacancy)
	}
	e.removed = append(e.removed, *e.at)
	return nil
}

func (e *element) displace() (fsutil.Node, error) {
	if e.at.siblings > 0 {
		return fsutil.NewFile(e.at.view, 0o600), e.write()
	}
	original, err := e.Displace(e.keyOf(e.at.element), e.slot.want.Value)
	return fsutil.NewFile([]byte(original), 0o600), err
}

func (e *element) putBack(original fsutil.Node) error {
	index := len(e.elements)
	if e.at != nil && e.at.siblings == 0 {
		index = e.at.element
	} else {
		if e.at != nil {
			e.removed = append(e.removed, *e.at)
		}
		e.elements = append(e.elements, json.RawMessage("{}"))
		if _, err := e.Append(e.key, e.elements[index]); err != nil {
			return err
		}
	}
	return e.PutBack(e.keyOf(index), string(original.Content))
}

func (e *element) equivalent() bool { return false }

// copy has nothing to rescue from an element that no receipt describes: the backup holds it.
func (e *element) copy() (fsutil.Node, error) {
	if e.slot.stray {
		return fsutil.Node{}, nil
	}
	return fsutil.NewFile(e.at.view, 0o600), nil
}
