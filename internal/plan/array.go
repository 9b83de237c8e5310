package plan

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"playbook/internal/claim"
	"playbook/internal/edit"
)

// array is one array of a document. claim.Shape explains groups, members and placeholders.
// Removals wait for flushRemovals, so that the positions hold until then.
type array struct {
	doc             edit.Document
	key             edit.Key
	shape           claim.Shape
	elements        []json.RawMessage
	byID            map[string][]position
	toRemove        []position
	ourPlaceholders int // how many of the placeholders among the elements playbook left
}

// position is where a member is: in which element, and where in that element's nested array.
type position struct {
	element, member int
	siblings        int // the other members of its group
	view            json.RawMessage
}

func readArray(doc edit.Document, key edit.Key, shape claim.Shape) (*array, error) {
	elements, err := doc.Elements(key)
	if err != nil {
		return nil, err
	}
	a := &array{doc: doc, key: key, shape: shape, elements: elements, byID: map[string][]position{}}
	for i, element := range elements {
		members := shape.Members(element)
		for j, member := range members {
			at := position{element: i, member: j, siblings: len(members) - 1, view: member.View}
			a.byID[member.ID] = append(a.byID[member.ID], at)
		}
	}
	return a, nil
}

// arrayCache has the arrays of one document that have been read, by key.
type arrayCache map[string]*array

// of returns the array that a slot is in.
func (c arrayCache) of(doc edit.Document, slot claim.Slot) (*array, error) {
	name := claim.Dotted(slot.Key)
	if c[name] == nil {
		a, err := readArray(doc, slot.Key, *slot.Shape)
		if err != nil {
			return nil, err
		}
		c[name] = a
	}
	return c[name], nil
}

// find returns where a slot's member is, or nil. slots are those of the whole array.
func (a *array) find(s *slot, slots []*slot) *position {
	twins := a.byID[s.ID]
	if s.Nth >= len(twins) {
		return nil
	}
	sharesID := func(other *slot) bool { return other != s && other.ID == s.ID }
	if s.Nth == 0 && len(twins) > 1 && !slices.ContainsFunc(slots, sharesID) {
		// The user may have added a twin of ours further up. The last one that is as playbook wrote it is ours.
		for i := range slices.Backward(twins) {
			if s.past.Knows(a.fingerprintAt(&twins[i])) {
				return &twins[i]
			}
		}
	}
	return &twins[s.Nth]
}

func (a *array) fingerprintAt(at *position) string {
	if at == nil {
		return ""
	}
	return a.shape.Fingerprint(at.view)
}

// elementKey leads to an element, or further into it.
func (a *array) elementKey(element int, inside ...string) edit.Key {
	return slices.Concat(a.key, edit.Key{strconv.Itoa(element)}, inside)
}

func (a *array) memberKey(element, member int) edit.Key {
	return a.elementKey(element, a.shape.Nested, strconv.Itoa(member))
}

// set changes what is already there, and so creates no container.
func (a *array) set(key edit.Key, value json.RawMessage) error {
	_, err := a.doc.Set(key, value)
	return err
}

// flushRemovals works from the end, so that no removal moves a later one.
func (a *array) flushRemovals() error {
	slices.SortFunc(a.toRemove, func(x, y position) int {
		return cmp.Or(cmp.Compare(y.element, x.element), cmp.Compare(y.member, x.member))
	})
	removedFrom := map[int]int{} // by element
	for _, at := range a.toRemove {
		if err := a.remove(at, at.siblings-removedFrom[at.element]); err != nil {
			return err
		}
		removedFrom[at.element]++
	}
	return nil
}

// remove takes out a member, or its whole element if no sibling is left.
func (a *array) remove(at position, siblingsLeft int) error {
	siblingFollows := at.member < siblingsLeft
	switch {
	case siblingFollows && a.shape.Positional:
		return a.set(a.memberKey(at.element, at.member), json.RawMessage(a.shape.NoOp))
	case siblingsLeft > 0:
		return a.doc.Delete(a.memberKey(at.element, at.member))
	case a.shape.Positional:
		a.elements[at.element] = a.shape.Placeholder()
		a.ourPlaceholders++
		return a.set(a.elementKey(at.element), a.shape.Placeholder())
	}
	return a.doc.Delete(a.elementKey(at.element))
}

func (a *array) countPlaceholders() int { return len(filter(a.elements, a.shape.IsPlaceholder)) }

// trimPlaceholders drops those of playbook's placeholders that nothing follows.
func (a *array) trimPlaceholders() (trimmed bool, err error) {
	for i, element := range slices.Backward(a.elements) {
		if a.ourPlaceholders == 0 || !a.shape.IsPlaceholder(element) {
			break
		}
		if err := a.doc.Delete(a.elementKey(i)); err != nil {
			return false, err
		}
		a.ourPlaceholders--
		trimmed = true
	}
	return trimmed, nil
}
