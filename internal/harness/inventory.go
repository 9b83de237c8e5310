package harness

import (
	"slices"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// UserItem is one of the user's own rules files, skills, subagents, hooks or variables.
type UserItem struct {
	claim.Origin
	Path         string
	Name         string           // of a skill, subagent or variable
	Digest       string           // of its meaning
	SetAside     []claim.SetAside // what --take-over sets aside
	WhyNotCopied string           // why it cannot be carried, if so
	NeedsFlag    string           // the option of install without which its replacement would not run
	// InstalledElsewhere means that its replacement is installed at another path, so take-over leaves nothing at
	// this one.
	InstalledElsewhere bool

	Text string       // rules, a variable's value, or a digest of what every harness keeps of a subagent
	Node fsutil.Node  // a skill's folder, or a subagent as Markdown
	Hook content.Hook // its command as the user wrote it
}

// Inventory gathers one harness's user items, less what an installer put there.
type Inventory struct {
	Location
	Identity  Identity
	Records   []receipt.Record // playbook's
	Leftovers []claim.SetAside // a predecessor's
	Paths     []string         // if set, nothing else is read
	Items     []UserItem
}

// Wants reports whether the file or folder at path is to be read.
func (v *Inventory) Wants(path string) bool {
	asked := v.Paths == nil || slices.Contains(v.Paths, path)
	return asked && !v.isForeign(claim.Slot{Kind: claim.Entry, Path: path})
}

func (v *Inventory) isForeign(slot claim.Slot) bool {
	return slices.ContainsFunc(v.Leftovers, func(e claim.SetAside) bool { return sameSlot(e.Slot, slot) })
}

// Installed reports whether a slot holds what playbook or a predecessor put there.
func (v *Inventory) Installed(slot claim.Slot, fingerprint string) bool {
	return v.isForeign(slot) || slices.ContainsFunc(v.Records, func(r receipt.Record) bool {
		return !r.Retired && sameSlot(r.Slot, slot) && r.Knows(fingerprint)
	})
}

// Add lists one user item.
func (v *Inventory) Add(part claim.Part, label string, b UserItem) {
	b.Origin = claim.Origin{Owner: v.Identity.Name, Part: part, Label: label}
	for i := range b.SetAside {
		b.SetAside[i].Origin = b.Origin
		if b.SetAside[i].Kind == claim.Entry {
			b.SetAside[i].Label = "" // Its path says enough.
		}
	}
	v.Items = append(v.Items, b)
}
