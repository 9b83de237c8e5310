package content

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"playbook/internal/claim"
)

// Item is one thing that a rules repo offers, as code that knows no kind by name sees it.
type Item struct {
	Kind *Kind
	Name string
	// InstalledAs is the name that claims and records give it. For a subagent that is Agent.Stem.
	InstalledAs string
	// Path is its file or folder, from the repo's top and with slashes. An item of playbook.toml has none.
	Path      string
	Harnesses []string // that it is meant for; none means all
	Disabled  bool

	Summary string
	Facts   []Fact
	Body    string // Markdown; that of a MainFile is not read

	// textToScan is the part of its entry in playbook.toml that could hold a credential. scannedField is the key in
	// that entry, or "" if the entry is the text.
	textToScan, scannedField string
}

// Fact is a detail of an item: a label, and its value.
type Fact = [2]string

// ID is the item as `disable` spells it.
func (i Item) ID() string { return i.Kind.Name + ":" + i.Name }

// File is the file that describes the item, or "".
func (i Item) File() string {
	if i.Path == "" {
		return ""
	}
	return path.Join(i.Path, i.Kind.MainFile)
}

// MeantFor reports whether an item with this `harnesses` list is meant for a harness.
func MeantFor(harnesses []string, harness string) bool {
	return len(harnesses) == 0 || slices.Contains(harnesses, harness)
}

// Installed reports whether `playbook install` puts items of this kind in place.
func (k *Kind) Installed() bool { return k.Part != "" }

// pathOf is where a rules repo keeps the item of this name, or "" for a kind without files.
func (k *Kind) pathOf(name string) string {
	if k.Folder == "" {
		return ""
	}
	return k.Folder + "/" + name + k.Extension
}

// KindOf returns the kind that a part installs, or nil for a part that has no items.
func KindOf(part claim.Part) *Kind {
	for _, kind := range Kinds() {
		if kind.Installed() && kind.Part == part {
			return kind
		}
	}
	return nil
}

// ItemPath is Kind.pathOf for an item that a claim or record names.
func ItemPath(part claim.Part, name string) string {
	if kind := KindOf(part); kind != nil {
		return kind.pathOf(name)
	}
	return ""
}

// describedBy returns the kind of item that a file of this name describes, or nil.
func describedBy(file string) *Kind {
	for _, kind := range Kinds() {
		if kind.MainFile != "" && path.Base(file) == kind.MainFile {
			return kind
		}
		if kind.MainFile == "" && path.Dir(file) == kind.Folder {
			return kind
		}
	}
	return nil
}

func (p *Playbook) loadFileItems() error {
	for _, kind := range Kinds() {
		if kind.load == nil || !kind.Installed() {
			continue
		}
		if err := p.reportOrStop(kind.load(p, kind)); err != nil {
			return err
		}
	}
	return nil
}

// itemsOf lists the items of one kind.
func (p *Playbook) itemsOf(kind *Kind) []Item {
	items := kind.items(p)
	for i := range items {
		item := &items[i]
		item.Kind = kind
		item.InstalledAs = cmp.Or(item.InstalledAs, item.Name)
		item.Facts = slices.DeleteFunc(item.Facts, func(fact Fact) bool { return fact[1] == "" })
	}
	return items
}

// Listed returns the items of every kind that has a Title, by kind and name. Of a disabled item, only the name
// may be known. It reads the kinds that Load leaves out; if one of those is faulty, it returns the rest and the error.
func (p *Playbook) Listed() (all []Item, err error) {
	for _, kind := range Kinds() {
		if kind.Title == "" {
			continue
		}
		if !kind.Installed() { // An install does not need these, so Load has not read them.
			err = cmp.Or(err, kind.load(p, kind))
		}
		items := p.itemsOf(kind)
		for _, item := range p.disabled {
			if item.Kind.Name == kind.Name {
				items = append(items, item)
			}
		}
		slices.SortStableFunc(items, func(a, b Item) int { return strings.Compare(a.Name, b.Name) })
		all = append(all, items...)
	}
	return all, err
}

// Offers reports whether the repo has something of a part for a harness. A default timeout does not count.
func (p *Playbook) Offers(part claim.Part, harness string) bool {
	switch part {
	case claim.Rules:
		return true
	case claim.Env, claim.Timeouts, claim.Permissions:
		return p.Sets(string(part))
	}
	kind := KindOf(part)
	isForIt := func(item Item) bool { return MeantFor(item.Harnesses, harness) }
	return kind != nil && slices.ContainsFunc(p.itemsOf(kind), isForIt)
}
