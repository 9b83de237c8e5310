// Package receipt is the record of what playbook installed, and of the choices behind it.
//
// A receipt has a record for each slot that playbook holds. A retired record is of a slot that playbook has cleared,
// and stays so that the old value is recognised if it comes back. An original is a version of the user's that --force
// or --take-over set aside in the kept folder. The journal is the receipt of a run in progress.
package receipt

import (
	"io/fs"
	"maps"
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
	SetAside   []SetAside   `json:"evicted,omitempty"`
}

// Live lists the records of what is installed now.
func (r Receipt) Live() []Record {
	retired := func(record Record) bool { return record.Retired }
	if !slices.ContainsFunc(r.Records, retired) {
		return r.Records // for speed; see decode
	}
	return slices.DeleteFunc(slices.Clone(r.Records), retired)
}

// Empty reports whether the receipt leaves an uninstall nothing to take out or to put back.
func (r Receipt) Empty() bool { return len(r.Live()) == 0 && len(r.SetAside) == 0 }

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
	// CheckoutOverlays names the private layers that were read from the checkout, so that a run can tell when one
	// has gone.
	CheckoutOverlays []string `json:"checkout_overlays,omitempty"`
	// Pack marks a source whose AGENTS.md is its own guide for contributors, and not the user's rules.
	Pack      bool     `json:"pack,omitempty"`
	ReadGuard bool     `json:"read_guard,omitempty"`
	Exported  []string `json:"exported,omitempty"` // variables that the user's shell sets
	// SkippedHash covers the notes about what was skipped. They are repeated only when they or the install change.
	SkippedHash string `json:"told,omitempty"`
}

// Installed reports whether there is an install to speak of.
func (c Choices) Installed() bool { return c.Source.Kind != "" }

// Folder is where a harness was found.
type Folder struct {
	Dir      string `json:"dir,omitempty"`
	Explicit bool   `json:"explicit,omitempty"` // named by the harness's variable
}

// Record is one slot that playbook holds, or once held.
type Record struct {
	claim.Slot
	claim.Origin
	Fingerprint string   `json:"is"`
	Earlier     []string `json:"was,omitempty"`  // the fingerprints of what playbook wrote here before
	Ours        bool     `json:"ours,omitempty"` // see claim.Claim
	Original    Original `json:"displaced,omitzero"`
	// SavedEdits has the fingerprint of each edit of the user's that a run saved and overwrote, with the fingerprint
	// of the version that they had edited.
	SavedEdits map[string]string `json:"saved_edits,omitempty"`
	// UserPlaceholder is the text of the user's empty group that this element took the place of.
	UserPlaceholder string `json:"vacancy,omitempty"`
	// Retired marks what was removed, in case an editor or a harness writes back its older copy of the file.
	Retired bool `json:"retired,omitempty"`
	// Inherited marks a value that was already there, beside playbook's settings from another machine.
	// It gets updates, but it may be the user's, so it is never removed.
	Inherited bool `json:"inherited,omitempty"`
	// Private marks what holds an overlay's text, in a shared file.
	Private bool `json:"private,omitempty"`
	// Items names the items of a file that installs several.
	Items []string `json:"items,omitempty"`
}

// Knows reports whether playbook ever wrote the value with this fingerprint here.
func (r Record) Knows(fingerprint string) bool {
	return r.Fingerprint == fingerprint || slices.Contains(r.Earlier, fingerprint)
}

// Remember adds all that an older record knows to Earlier and SavedEdits.
func (r *Record) Remember(old Record) {
	for _, fingerprint := range append(slices.Clone(old.Earlier), old.Fingerprint) {
		if fingerprint != "" && !r.Knows(fingerprint) {
			r.Earlier = append(r.Earlier, fingerprint)
		}
	}
	r.Earlier = last(maxEarlier, r.Earlier)
	for edit, version := range old.SavedEdits {
		r.RememberEdit(edit, version)
	}
}

// RememberEdit adds to SavedEdits. What is known of an edit already stays.
func (r *Record) RememberEdit(edit, version string) {
	if version == "" || r.SavedEdits[edit] != "" {
		return
	}
	edits := map[string]string{edit: version} // Copies of the record share the old map.
	maps.Copy(edits, r.SavedEdits)
	r.SavedEdits = edits
}

func last(count int, all []string) []string { return all[max(0, len(all)-count):] }

// Original is the user's version of a slot, set aside by --force.
type Original struct {
	KeptName string `json:"name"` // in the kept folder
	Hash     string `json:"is"`
}

// NewOriginal hashes the fingerprint, since a link's spells out its target, which a committed receipt must not.
func NewOriginal(keptName, fingerprint string) Original {
	return Original{KeptName: keptName, Hash: fsutil.Hash([]byte(fingerprint))}
}

// Is reports whether this is the version with a fingerprint.
func (o Original) Is(fingerprint string) bool {
	return fingerprint != "" && fsutil.Hash([]byte(fingerprint)) == o.Hash
}

// SharedFile is what playbook knows about a whole file that it shares with the user.
type SharedFile struct {
	Path string `json:"path"`
	// History has a hash of each set of playbook's settings that the file once held. It tells an older copy of the
	// file from a value that the user has added again.
	History []string `json:"history,omitempty"`
	// Inherited means that the file held playbook's settings before this install.
	Inherited bool `json:"inherited,omitempty"`
	// Mode is what the file's mode was until it took private text.
	Mode fs.FileMode `json:"mode,omitempty"`
}

// Remember adds a hash to History.
func (f *SharedFile) Remember(hash string) {
	if !slices.Contains(f.History, hash) {
		f.History = last(maxHistory, append(slices.Clone(f.History), hash))
	}
}

// Container is an object, table or array that playbook added to a document. With no Key, it is the file's own braces.
type Container struct {
	Path   string      `json:"path"`
	Format edit.Format `json:"format"`
	Key    edit.Key    `json:"key,omitempty"`
	// Placeholders, if set, makes this a count: of the empty groups that playbook left in the array at Key.
	Placeholders int `json:"holes,omitempty"`
	// Retired marks one that was removed. It is playbook's again if it comes back around a retired record.
	Retired bool `json:"retired,omitempty"`
}

// IsCount reports whether this only counts placeholders, and says nothing of who added the array.
func (c Container) IsCount() bool { return c.Placeholders != 0 }

// SetAside is what one takeover moved out of one path: all of an entry, or some pieces of a shared file.
type SetAside struct {
	claim.Slot
	claim.Origin
	KeptName string `json:"original"` // of the whole file, link or folder, in the kept folder
	// HashBefore is of the file just before the run.
	HashBefore string `json:"was,omitempty"`
	// HashAfter is of the file without the pieces, and with nothing of playbook's in it.
	HashAfter string `json:"left,omitempty"`
	// LaterHashes has HashAfter anew for each time that some of the pieces were put back.
	LaterHashes []string `json:"left_later,omitempty"`
	Pieces      []Piece  `json:"pieces,omitempty"`
	// ReplacedBy is set for a whole file, link or folder of the user's.
	ReplacedBy claim.Replacement `json:"replaced_by,omitzero"`
}

// Unedited reports whether a file is as the takeover left it, given its content with nothing of playbook's in it.
func (s SetAside) Unedited(content []byte) bool {
	hash := fsutil.Hash(content)
	return s.HashAfter == hash || slices.Contains(s.LaterHashes, hash)
}

// Piece is some text, the value at Key or, with a Shape, a member of the array at Key.
type Piece struct {
	Key     edit.Key     `json:"key,omitempty"`
	Text    string       `json:"text"`
	Shape   *claim.Shape `json:"shape,omitempty"`
	Element int          `json:"element,omitempty"` // its index in the array
	Member  int          `json:"item,omitempty"`    // its index in that element
	// ReplacedBy is set for a piece of the user's own.
	ReplacedBy claim.Replacement `json:"replaced_by,omitzero"`
}
