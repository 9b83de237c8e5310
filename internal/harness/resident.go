package harness

import (
	"slices"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// Belonging is one of the user's own rules files, skills, subagents, hooks or variables.
type Belonging struct {
	claim.Origin
	Path   string
	Name   string           // of a skill, subagent or variable
	Digest string           // of its meaning
	Lift   []claim.Eviction // what --take-over sets aside
	Stays  string           // why it cannot be carried, if so
	Flag   string           // the option of install without which its replacement would not run
	// Vacates means that its replacement is installed at another path, so take-over leaves nothing at this one.
	Vacates bool

	Text string       // rules, or a variable's value
	Node fsutil.Node  // a skill's folder, or a subagent as Markdown
	Hook content.Hook // its command as the user wrote it
}

// Inventory gathers one harness's belongings, less what an installer put there.
type Inventory struct {
	Location
	Identity Identity
	Records  []receipt.Record // playbook's
	Foreign  []claim.Eviction // a predecessor's
	Paths    []string         // if set, nothing else is read
	Items    []Belonging
}

func (v *Inventory) wants(path string) bool {
	return (v.Paths == nil || slices.Contains(v.Paths, path)) && !v.foreign(claim.Slot{Kind: claim.Entry, Path: path})
}

func (v *Inventory) foreign(slot claim.Slot) bool {
	return slices.ContainsFunc(v.Foreign, func(e claim.Eviction) bool { return e.Path == slot.Path && e.Address() == slot.Address() })
}

// installed reports whether a slot holds what playbook or a predecessor put there.
func (v *Inventory) installed(slot claim.Slot, fingerprint string) bool {
	return v.foreign(slot) || slices.ContainsFunc(v.Records, func(r receipt.Record) bool {
		return !r.Retired && r.Path == slot.Path && r.Address() == slot.Address() && r.Knows(fingerprint)
	})
}

func (v *Inventory) add(part claim.Part, label string, b Belonging) {
	b.Origin = claim.Origin{Owner: v.Identity.Name, Part: part, Label: label}
	for i := range b.Lift {
		if b.Lift[i].Origin = b.Origin; b.Lift[i].Kind == claim.Entry {
			b.Lift[i].Label = ""
		}
	}
	v.Items = append(v.Items, b)
}

// Evicts reports whether this run sets aside the file, link or folder at path.
func (s *Run) Evicts(path string) bool {
	return slices.ContainsFunc(s.Evictions, func(e claim.Eviction) bool { return e.Kind == claim.Entry && e.Path == path })
}

// Delivers reports whether the harness gets the rules, or the repo's item of this name.
func (s *Setup) Delivers(part claim.Part, name string) bool {
	return slices.ContainsFunc(s.Claims, func(c claim.Claim) bool {
		if c.Part == claim.Rules && part == claim.Rules {
			return c.Rank < rankInline || c.Text == s.Playbook.Rules
		}
		return c.Installs(part, name)
	})
}
