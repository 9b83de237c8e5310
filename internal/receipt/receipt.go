// Package receipt is the record of what playbook installed, and of the choices behind it.
package receipt

import (
	"slices"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/source"
)

// Version is the format of the receipt and of the journal.
const Version = 1

// maxEarlier bounds how many of a slot's earlier values are still recognised.
const maxEarlier = 20

// Receipt is what one install put on disk. In memory its paths are absolute.
type Receipt struct {
	Version int `json:"version"`
	Choices
	Records    []Record    `json:"records,omitempty"`
	Created    []string    `json:"created,omitempty"` // folders and shared files that did not exist before
	Containers []Container `json:"containers,omitempty"`
	Evicted    []Evicted   `json:"evicted,omitempty"`
}

// Choices is what lets sync and uninstall run without arguments.
type Choices struct {
	Source    source.Spec       `json:"source"`
	Commit    string            `json:"commit,omitempty"`
	Profile   string            `json:"profile,omitempty"`
	Only      []claim.Part      `json:"only,omitempty"`
	Skip      []claim.Part      `json:"skip,omitempty"`
	Harnesses []string          `json:"harnesses,omitempty"` // as named by --harness; none means detect
	Folders   map[string]Folder `json:"folders,omitempty"`   // by harness, for those that are set up
	ReadGuard bool              `json:"read_guard,omitempty"`
	Exported  []string          `json:"exported,omitempty"` // variables that the user's shell sets
	// Told is a hash of the notes about what was skipped, which are repeated only when they or the install change.
	Told string `json:"told,omitempty"`
}

// Installed reports whether there is an install to speak of.
func (c Choices) Installed() bool { return c.Source.Kind != "" }

// Folder is where a harness was found.
type Folder struct {
	Dir      string `json:"dir,omitempty"`
	Explicit bool   `json:"explicit,omitempty"` // named by the harness's variable
}

// Record is one claim that playbook holds.
type Record struct {
	claim.Slot
	claim.Origin
	Fingerprint string    `json:"is"`
	Earlier     []string  `json:"was,omitempty"`
	Ours        bool      `json:"ours,omitempty"`
	Displaced   Displaced `json:"displaced,omitzero"`
	// Vacancy is the text of the user's empty element that this one took the place of.
	Vacancy string `json:"vacancy,omitempty"`
	// Retired marks an element that was removed, in case a harness writes back its older copy of the file.
	Retired bool `json:"retired,omitempty"`
}

// Displaced is the user's version of a slot, set aside by --force.
type Displaced struct {
	Name        string `json:"name"` // in the kept folder
	Fingerprint string `json:"is"`
}

// Container is an object, table or array that playbook added to a document.
type Container struct {
	Path   string      `json:"path"`
	Format edit.Format `json:"format"`
	Key    edit.Key    `json:"key,omitempty"`
	// Holes is set for an array that is not ours as a whole: the number of empty elements that we left in it.
	Holes int `json:"holes,omitempty"`
}

// Evicted is what --take-over lifted out of one path.
type Evicted struct {
	claim.Slot
	claim.Origin
	Original string  `json:"original"`       // the whole file, link or folder, in the kept folder
	Was      string  `json:"was,omitempty"`  // a hash of the file just before the run
	Left     string  `json:"left,omitempty"` // a hash of the file with nothing of ours or theirs in it
	Pieces   []Piece `json:"pieces,omitempty"`
}

// Piece is evicted text, the value at Key or, with a Shape, an item of the array at Key.
type Piece struct {
	Key     edit.Key     `json:"key,omitempty"`
	Text    string       `json:"text"`
	Shape   *claim.Shape `json:"shape,omitempty"`
	Element int          `json:"element,omitempty"`
	Item    int          `json:"item,omitempty"`
}

// Knows reports whether playbook ever wrote the value with this fingerprint here.
func (r Record) Knows(fingerprint string) bool {
	return r.Fingerprint == fingerprint || slices.Contains(r.Earlier, fingerprint)
}

// Succeed makes r remember what old held.
func (r *Record) Succeed(old Record) {
	for _, fingerprint := range append(slices.Clone(old.Earlier), old.Fingerprint) {
		if fingerprint != "" && !r.Knows(fingerprint) {
			r.Earlier = append(r.Earlier, fingerprint)
		}
	}
	r.Earlier = r.Earlier[max(0, len(r.Earlier)-maxEarlier):]
}
