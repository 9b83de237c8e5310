// Package receipt is the record of what playbook installed, and of the choices behind it.
package receipt

import (
	"io/fs"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/source"
)

// Version is the format of the receipt and of the journal.
const Version = 1

// maxEarlier bounds how many of a slot's earlier values are still recognised.
const maxEarlier = 20

// maxHistory bounds SharedFile.History, to which a run adds one or two hashes.
const maxHistory = 2 * maxEarlier

// Receipt is what one install put on disk. In memory its paths are absolute.
type Receipt struct {
	Version int `json:"version"`
	Choices
	Records    []Record     `json:"records,omitempty"`
	Created    []string     `json:"created,omitempty"` // folders and shared files that did not exist before
	Removed    []string     `json:"removed,omitempty"` // those of them that playbook has removed again
	Containers []Container  `json:"containers,omitempty"`
	Files      []SharedFile `json:"files,omitempty"`
	Evicted    []Evicted    `json:"evicted,omitempty"`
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
	Overlays  string            `json:"overlays,omitempty"`  // the folder of the user's private layers
	// CheckoutOverlays names the private layers that were read from the checkout, so that a run can tell when one has gone.
	CheckoutOverlays []string `json:"checkout_overlays,omitempty"`
	// Pack marks a source whose AGENTS.md is its own guide for contributors, and not the user's rules.
	Pack      bool     `json:"pack,omitempty"`
	ReadGuard bool     `json:"read_guard,omitempty"`
	Exported  []string `json:"exported,omitempty"` // variables that the user's shell sets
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
	// Retired marks what was removed, in case an editor or a harness writes back its older copy of the file.
	Retired bool `json:"retired,omitempty"`
	// Inherited marks a value that was already there, beside playbook's entries from another machine.
	// It gets updates, but it may be the user's, so it is never removed.
	Inherited bool `json:"inherited,omitempty"`
	// Items names the hooks in a file that holds several.
	Items []string `json:"items,omitempty"`
}

// Live lists the records of what is installed now.
func (r Receipt) Live() []Record {
	retired := func(record Record) bool { return record.Retired }
	if !slices.ContainsFunc(r.Records, retired) {
		return r.Records
	}
	return slices.DeleteFunc(slices.Clone(r.Records), retired)
}

// SharedFile is what playbook knows about a whole file that it shares with the user.
type SharedFile struct {
	Path string `json:"path"`
	// History has a hash of each set of playbook's entries that the file once held. It tells an older copy of the file
	// from a value that the user has added again.
	History []string `json:"history,omitempty"`
	// Inherited means that the file held playbook's entries before this install.
	Inherited bool `json:"inherited,omitempty"`
	// Mode is what the file's mode was until it took private text.
	Mode fs.FileMode `json:"mode,omitempty"`
}

// Remember adds a set of entries to History.
func (f *SharedFile) Remember(entries string) {
	if !slices.Contains(f.History, entries) {
		all := append(slices.Clone(f.History), entries)
		f.History = all[max(0, len(all)-maxHistory):]
	}
}

// Displaced is the user's version of a slot, set aside by --force.
type Displaced struct {
	Name        string `json:"name"` // in the kept folder
	Fingerprint string `json:"is"`
}

// Is reports whether this is the version with a fingerprint.
func (d Displaced) Is(fingerprint string) bool {
	return fingerprint != "" && fsutil.Hash([]byte(fingerprint)) == d.Fingerprint
}

// Container is an object, table or array that playbook added to a document.
type Container struct {
	Path   string      `json:"path"`
	Format edit.Format `json:"format"`
	Key    edit.Key    `json:"key,omitempty"`
	// Holes is set for an array that is not ours as a whole: the number of empty elements that we left in it.
	Holes int `json:"holes,omitempty"`
	// Retired marks one that was removed. It is playbook's again if it comes back around a retired record.
	Retired bool `json:"retired,omitempty"`
}

// Evicted is what --take-over lifted out of one path.
type Evicted struct {
	claim.Slot
	claim.Origin
	Original string `json:"original"`       // the whole file, link or folder, in the kept folder
	Was      string `json:"was,omitempty"`  // a hash of the file just before the run
	Left     string `json:"left,omitempty"` // a hash of the file with nothing of ours or theirs in it
	// LeftLater is Left after each time that some of the pieces were given back.
	LeftLater []string `json:"left_later,omitempty"`
	Pieces    []Piece  `json:"pieces,omitempty"`
	// ReplacedBy is set for a whole file, link or folder of the user's.
	ReplacedBy claim.Replacement `json:"replaced_by,omitzero"`
}

// Unedited reports whether a file is as the takeover left it, given its content without playbook's entries.
func (e Evicted) Unedited(content []byte) bool {
	hash := fsutil.Hash(content)
	return e.Left == hash || slices.Contains(e.LeftLater, hash)
}

// Piece is evicted text, the value at Key or, with a Shape, an item of the array at Key.
type Piece struct {
	Key     edit.Key     `json:"key,omitempty"`
	Text    string       `json:"text"`
	Shape   *claim.Shape `json:"shape,omitempty"`
	Element int          `json:"element,omitempty"`
	Item    int          `json:"item,omitempty"`
	// ReplacedBy is set for a piece of the user's own.
	ReplacedBy claim.Replacement `json:"replaced_by,omitzero"`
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
