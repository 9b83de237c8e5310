package claim

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"

	"playbook/internal/edit"
)

// Place is somewhere that an adapter may put claims. Uninstall looks there for what can only be playbook's,
// and a committed receipt may name nothing else.
type Place struct {
	Owner string
	Kind  Kind
	Path  string // for Entry, the folder that holds the entries
	// For Element: Key is the object whose arrays hold the elements, and Ours recognises an identity.
	Format edit.Format
	Key    edit.Key
	Shape  Shape
	Ours   func(id string) bool
	// Hint tells the user what a syntax error in this file means to the harness.
	Hint string
	// Expires marks a file whose harness moves, changes and drops playbook's elements as time goes by.
	Expires bool
}

// Holds reports whether a slot lies in the place.
func (p Place) Holds(slot Slot) bool {
	switch slot.Kind {
	case Entry:
		return p.Kind == Entry && filepath.Dir(slot.Path) == p.Path
	case Block:
		return p.Kind == Block && slot.Path == p.Path
	}
	return p.Format != "" && slot.Format == p.Format && slot.Path == p.Path
}

// Elements lists the slots that are taken in the place's arrays.
func (p Place) Elements(document edit.Document) []Slot {
	var arrays fields
	object, err := document.Get(p.Key)
	if err != nil || json.Unmarshal(object, &arrays) != nil {
		return nil
	}
	var slots []Slot
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		key := append(slices.Clone(p.Key), name)
		slot := Slot{Kind: Element, Path: p.Path, Format: p.Format, Key: key, Shape: &p.Shape}
		elements, _ := document.Elements(key) // What is not an array has no elements.
		seen := map[string]int{}
		for _, element := range elements {
			for _, member := range p.Shape.Members(element) {
				slot.ID = member.ID
				slot.Nth = seen[member.ID]
				slots = append(slots, slot)
				seen[member.ID]++
			}
		}
	}
	return slots
}
