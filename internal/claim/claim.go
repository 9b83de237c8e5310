// Package claim is how an adapter says what it wants on disk. An adapter never writes.
//
// A claim is one wanted thing, and its slot is where that thing goes. There are four kinds:
//
//   - an entry is a whole file, link or folder;
//   - a block is the marked text in a file of the user's;
//   - a value is what is at one key of a settings file;
//   - an element is one thing in an array of a settings file.
//
// A fingerprint identifies what a slot holds by its meaning, so reformatting a file changes none.
// A place is somewhere that an adapter may put claims. A shape says how the elements of an array are told apart.
package claim

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"playbook/internal/edit"
	"playbook/internal/fsutil"
)

// Kind is the sort of thing that is claimed.
type Kind string

// An Entry is a whole file, link or folder. The others are in a file that playbook shares with the user.
const (
	Entry   Kind = "entry"
	Block   Kind = "block"
	Value   Kind = "value"
	Element Kind = "element"
)

// Slot is where a claim goes.
type Slot struct {
	Kind   Kind        `json:"kind"`
	Path   string      `json:"path"`
	Format edit.Format `json:"format,omitempty"`
	Key    edit.Key    `json:"key,omitempty"`
	Shape  *Shape      `json:"shape,omitempty"`
	ID     string      `json:"id,omitempty"`  // an element's identity
	Nth    int         `json:"nth,omitempty"` // tells apart elements with one identity
	// RemoveEmptyTable drops the table with its last key, for a harness that will not start on an empty one.
	RemoveEmptyTable bool `json:"needy,omitempty"`
}

// Address tells apart the slots of one path. Stored hashes are made from it, so its spelling must not change.
func (s Slot) Address() string {
	if s.Kind == Entry {
		return ""
	}
	return fmt.Sprintf("\x00%s%q%s\x00%d", s.Kind, s.Key, s.ID, s.Nth)
}

// Valid reports whether a slot has all that its kind needs.
func (s Slot) Valid() bool {
	hasKey := len(s.Key) > 0 && s.Format != ""
	switch s.Kind {
	case Entry, Block:
		return true
	case Value:
		return hasKey && s.Shape == nil
	case Element:
		return hasKey && s.Shape != nil
	}
	return false
}

// Origin says who wants a claim and why.
type Origin struct {
	Owner string `json:"owner,omitempty"` // a harness's name; empty for playbook's own files
	// Part is the kind of item that the claim installs, and Item its name. A claim that serves a whole part has none.
	Part Part   `json:"part,omitempty"`
	Item string `json:"item,omitempty"`
	// Label is only for printing, such as "hook audit". An Entry's path says enough.
	Label string `json:"label,omitempty"`
}

// Installs reports whether the claim is for the item of this part and name.
func (o Origin) Installs(part Part, name string) bool { return o.Part == part && o.Item == name }

// Claim is one thing that should be on disk.
type Claim struct {
	Slot
	Origin
	Node  fsutil.Node     // Entry
	Text  string          // Block
	Value json.RawMessage // Value, Element

	Command string // what the harness will run because of this claim, to show the user
	Rank    int    // where claims meet in one slot, the highest wins
	Private bool   // holds something from an overlay
	Force   bool   // replaces the user's version without --force
	// Fallback gives way to the user's own version without a word, even with --force.
	Fallback bool
	// Confidential makes a file that has to be created for the claim readable only by the user. So does Private.
	Confidential bool
	// Expires marks what its harness drops in time, so it is added again only when it changes, or by --force.
	Expires bool
	// Ours marks what can only be playbook's, so it is recognised without a receipt.
	Ours bool
	// OptionalFields is an object of fields that an equal value of the user's may have or lack.
	OptionalFields json.RawMessage
	// Items names the items of a file that installs several.
	Items []string
}

// ForEntry claims a whole file, link or folder.
func ForEntry(part Part, path string, node fsutil.Node) Claim {
	return Claim{Slot: Slot{Kind: Entry, Path: path}, Origin: Origin{Part: part}, Node: node}
}

// BlockLabel names a block that was found with no claim or record to say more.
const BlockLabel = string(Rules)

// ForBlock claims the marked block of a text file.
func ForBlock(part Part, path, text string) Claim {
	origin := Origin{Part: part, Label: string(part)}
	return Claim{Slot: Slot{Kind: Block, Path: path}, Origin: origin, Text: text, Ours: true}
}

// Fingerprint identifies what is claimed by its meaning.
func (c *Claim) Fingerprint() string {
	switch c.Kind {
	case Entry:
		return c.Node.Fingerprint()
	case Block:
		return fsutil.Hash([]byte(edit.BlockBody(c.Text)))
	case Element:
		return c.Shape.Fingerprint(c.Value)
	}
	return ValueFingerprint(c.Value)
}

// ValueFingerprint identifies a JSON value by its meaning.
func ValueFingerprint(value []byte) string { return fsutil.Hash(edit.Canonical(value)) }

// Equivalent reports whether an object of the user's differs from the claim's only in empty and optional fields.
func (c *Claim) Equivalent(theirs json.RawMessage) bool {
	var optional fields
	if json.Unmarshal(c.OptionalFields, &optional) != nil {
		return false
	}
	return bytes.Equal(withoutOptional(c.Value, optional), withoutOptional(theirs, optional))
}

func withoutOptional(value json.RawMessage, optional fields) []byte {
	var object fields
	if json.Unmarshal(value, &object) != nil {
		return value
	}
	maps.DeleteFunc(object, func(name string, field json.RawMessage) bool {
		meaning := string(edit.Canonical(field))
		if usual, listed := optional[name]; listed && meaning == string(edit.Canonical(usual)) {
			return true
		}
		return slices.Contains([]string{"[]", "{}", "null"}, meaning)
	})
	return edit.Canonical(edit.Encode(object))
}

// SetAside asks a takeover to move something to the kept folder.
// It is put back at uninstall, or when its replacement goes.
type SetAside struct {
	Slot
	Origin
	ReplacedBy Replacement // none for what another installer left
	// For Block: the exact text to cut out of the file, and where it starts.
	Text   string
	Offset int
}

// Replacement is the rules repo's item that stands in for an original of the user's.
type Replacement struct {
	Part Part   `json:"part"`
	Name string `json:"name,omitempty"`
	// Lost marks one that a run has taken away, where that run was cut short or undone.
	Lost bool `json:"lost,omitempty"`
}
