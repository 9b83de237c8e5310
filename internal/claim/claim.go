// Package claim is what adapters ask for: a file, a link, a block of text, a value or an array element.
package claim

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// Kind is the sort of thing that is claimed.
type Kind string

// An Entry is a whole file, link or folder. The others are shares of a file.
const (
	Entry   Kind = "entry"
	Block   Kind = "block"
	Value   Kind = "value"
	Element Kind = "element"
)

// Slot is the place that a claim takes.
type Slot struct {
	Kind   Kind        `json:"kind"`
	Path   string      `json:"path"`
	Format edit.Format `json:"format,omitempty"`
	Key    edit.Key    `json:"key,omitempty"`
	Shape  *Shape      `json:"shape,omitempty"`
	ID     string      `json:"id,omitempty"`  // an element's identity
	Nth    int         `json:"nth,omitempty"` // tells apart elements with one identity
	// Needy marks a value whose table must not be left empty, whoever made it.
	Needy bool `json:"needy,omitempty"`
}

// Shape says how the elements of an array are told apart and compared.
type Shape struct {
	// Identity is the field that names an element. Without one, the whole value does.
	Identity string `json:"identity,omitempty"`
	// Within is a nested array whose items carry the identity; the user may add items beside ours.
	Within string `json:"within,omitempty"`
	// Compare lists the only fields that are ours. Without it, all are.
	Compare []string `json:"compare,omitempty"`
	// Along lists further fields that an update writes, though they are not compared.
	Along []string `json:"along,omitempty"`
	// Positional means that later elements must keep their index.
	Positional bool `json:"positional,omitempty"`
}

// Origin says who wants a claim and why.
type Origin struct {
	Owner string `json:"owner,omitempty"` // a harness's name; empty for playbook's own files
	// Part is the kind of item that the claim installs, and Item its name. A claim that serves a whole part has none.
	Part Part   `json:"part,omitempty"`
	Item string `json:"item,omitempty"`
	// Label is for people, such as "hook audit". An Entry's path says enough.
	Label string `json:"label,omitempty"`
}

// Claim is one thing that should be on disk.
type Claim struct {
	Slot
	Origin
	Node  fsutil.Node     // Entry
	Text  string          // Block
	Value json.RawMessage // Value, Element

	Command string // what the harness will run because of this claim, to show the user
	Rank    int    // where blocks meet in one file, the highest wins
	Private bool   // holds something from an overlay
	Force   bool   // replaces the user's version without --force
	Quiet   bool   // the user's own version is expected, and not worth a line
	// Confidential makes a file that has to be created for the claim readable only by the user. So does Private.
	Confidential bool
	// Lapses marks what its harness retires in time, so it is added again only when it changes, or by --force.
	Lapses bool
	// Ours marks what can only be playbook's, so it is recognised without a receipt.
	Ours bool
	// Omissible is an object of fields that an equal value of the user's may have or lack.
	Omissible json.RawMessage
	// Items names the hooks in a file that holds several.
	Items []string
}

// Installs reports whether the claim is for the item of this part and name.
func (o Origin) Installs(part Part, name string) bool { return o.Part == part && o.Item == name }

// Fingerprint identifies what is claimed by its meaning.
func (c *Claim) Fingerprint() string {
	switch c.Kind {
	case Entry:
		return c.Node.Fingerprint()
	case Block:
		return fsutil.Hash([]byte(edit.BlockBody(c.Text)))
	case Element:
		return ValueFingerprint(c.Shape.Meaning(c.Value))
	}
	return ValueFingerprint(c.Value)
}

// ValueFingerprint identifies a JSON value by its meaning.
func ValueFingerprint(value []byte) string { return fsutil.Hash(edit.Canonical(value)) }

// ForEntry claims a whole file, link or folder.
func ForEntry(part Part, path string, node fsutil.Node) Claim {
	return Claim{Slot: Slot{Kind: Entry, Path: path}, Origin: Origin{Part: part}, Node: node}
}

// ForBlock claims the marked block of a text file.
func ForBlock(part Part, path, text string) Claim {
	return Claim{Slot: Slot{Kind: Block, Path: path}, Origin: Origin{Part: part, Label: string(part)}, Text: text, Ours: true}
}

// Document is a settings file that holds values and arrays.
type Document struct {
	Path   string
	Format edit.Format
}

// Value claims the value at a key.
func (d Document) Value(part Part, key edit.Key, value any) Claim {
	return Claim{
		Slot:   Slot{Kind: Value, Path: d.Path, Format: d.Format, Key: key},
		Origin: Origin{Part: part, Label: Dotted(key)},
		Value:  edit.Encode(value),
	}
}

// Element claims one element of the array at a key.
func (d Document) Element(part Part, label string, key edit.Key, shape Shape, value any) Claim {
	c := d.Value(part, key, value)
	c.Kind, c.Shape, c.Label = Element, &shape, label
	c.ID = shape.Items(c.Value)[0].ID
	return c
}

// Read parses the file as it is now. A missing file is an empty one.
func (d Document) Read() (edit.Document, error) {
	text, err := fsutil.ReadFile(d.Path)
	if err != nil {
		return nil, err
	}
	document, err := edit.Parse(d.Format, text)
	if err != nil {
		return nil, fault.From(err).In(d.Path)
	}
	return document, nil
}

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
	var arrays map[string]json.RawMessage
	if object, err := document.Get(p.Key); err != nil || json.Unmarshal(object, &arrays) != nil {
		return nil
	}
	var slots []Slot
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		key := append(slices.Clone(p.Key), name)
		elements, _ := document.Elements(key)
		seen := map[string]int{}
		for _, element := range elements {
			for _, item := range p.Shape.Items(element) {
				slots = append(slots, Slot{Kind: Element, Path: p.Path, Format: p.Format, Key: key, Shape: &p.Shape, ID: item.ID, Nth: seen[item.ID]})
				seen[item.ID]++
			}
		}
	}
	return slots
}

// Replacement is the rules repo's item that stands in for an original of the user's.
type Replacement struct {
	Part Part   `json:"part"`
	Name string `json:"name,omitempty"`
	// Lost marks one that a run has taken away, where that run was cut short or undone.
	Lost bool `json:"lost,omitempty"`
}

// Eviction sets aside something that --take-over replaces. It comes back at uninstall, or when its replacement goes.
type Eviction struct {
	Slot
	Origin
	ReplacedBy Replacement // none for what another installer left
	// For Block: the exact text to lift out of the file, and where it starts.
	Text   string
	Offset int
}

// Address tells apart the slots of one path.
func (s Slot) Address() string {
	if s.Kind == Entry {
		return ""
	}
	return fmt.Sprintf("\x00%s%q%s\x00%d", s.Kind, s.Key, s.ID, s.Nth)
}

// Valid reports whether a slot has all that its kind needs.
func (s Slot) Valid() bool {
	switch s.Kind {
	case Entry, Block:
		return true
	case Value, Element:
		return len(s.Key) > 0 && s.Format != "" && (s.Kind == Element) == (s.Shape != nil)
	}
	return false
}
