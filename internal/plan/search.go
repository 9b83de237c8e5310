package plan

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
)

// search looks in a place for what can only be playbook's. A place that cannot be read holds nothing to find.
func (p *planner) search(place *claim.Place) {
	if place.Kind == claim.Entry {
		p.searchFolder(place)
		return
	}
	f, _, _ := p.fileAt(place.Path, false, false)
	if f == nil {
		return
	}
	f.place = place
	recorded := slices.ContainsFunc(f.slots, func(s *slot) bool { return s.records != nil })
	newlyClaimed := !recorded && (f.slots != nil || !p.Receipt.Installed())
	if !p.uninstalling() && !newlyClaimed {
		return
	}
	node, err := p.draft.stat(f.path)
	if err != nil || node.after.Type != fsutil.File {
		return
	}
	if place.Kind == claim.Block {
		p.searchBlock(f, place)
	} else if p.searchDocument(f, place) && !recorded {
		p.inherit(f, place)
	}
}

// inherit deals with a settings file that holds playbook's entries, though the receipt knows nothing of it.
func (p *planner) inherit(f *file, place *claim.Place) {
	if !p.uninstalling() {
		f.record.Inherited = true
		return
	}
	if !f.record.Inherited {
		f.record.Inherited = true // Two places may be in one file.
		p.keepUnsure(claim.Origin{Owner: place.Owner, Label: "any other settings from the rules repo"}, place.Path,
			"without a receipt they cannot be told from yours")
	}
}

// markOurs notes something that a search has found.
func (p *planner) markOurs(f *file, at claim.Slot, origin claim.Origin) {
	s := f.slot(at, origin)
	s.ours = true
	s.stray = s.want == nil && s.records == nil
	p.foundStray = p.foundStray || s.stray
}

func (p *planner) searchBlock(f *file, place *claim.Place) {
	text, _ := p.draft.load(f.path)
	if _, found, _ := p.Block.Get(text.Content); found {
		p.markOurs(f, claim.Slot{Kind: claim.Block, Path: place.Path}, claim.Origin{Owner: place.Owner, Label: "rules"})
	}
}

// searchDocument reports whether a settings file holds something that can only be playbook's.
func (p *planner) searchDocument(f *file, place *claim.Place) (marked bool) {
	if place.Ours == nil && f.slots == nil && !p.uninstalling() {
		return false
	}
	text, _ := p.draft.load(f.path)
	marked = p.namesLinkedDir(text.Content)
	if place.Ours == nil {
		return marked
	}
	document, err := edit.Parse(place.Format, text.Content)
	if err != nil {
		return false
	}
	for _, found := range place.Elements(document) {
		if place.Ours(found.ID) {
			p.markOurs(f, found, claim.Origin{Owner: place.Owner, Label: claim.Dotted(found.Key)})
			marked = true
		}
	}
	return marked
}

func (p *planner) searchFolder(place *claim.Place) {
	dir, err := p.resolver.Target(place.Path)
	if err != nil {
		return
	}
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(-1)
	slices.Sort(names)
	for _, name := range names {
		path := dir + string(filepath.Separator) + name
		givenBack := p.draft.entries[path] != nil && p.draft.entries[path].written
		if p.byPath[fileID{path, true}] != nil || givenBack || !p.isStray(path) {
			continue
		}
		at := claim.Slot{Kind: claim.Entry, Path: filepath.Join(place.Path, name)}
		if f, _, _ := p.fileAt(at.Path, true, false); f != nil {
			p.markOurs(f, at, claim.Origin{Owner: place.Owner})
		}
	}
}

// isStray reports whether a link or file that nothing claims or records can only be playbook's.
func (p *planner) isStray(path string) bool {
	name := filepath.Base(path)
	target, err := os.Readlink(path)
	if err == nil {
		// Under another name it is the user's alias, which stays for as long as it leads somewhere.
		return p.pointsAtUs(target) && (p.uninstalling() || filepath.Base(target) == name)
	}
	// While playbook is installed, each generated file has a record. Others may be another machine's, in shared dotfiles.
	if p.Receipt.Installed() && !p.uninstalling() {
		return false
	}
	text, _ := fsutil.ReadFile(path)
	author := claim.AuthorOf(name, text)
	if author == claim.Unsealed {
		// The user may have made it their own, unless a whole install has been left behind with it.
		return p.uninstalling() && !p.Receipt.Installed() && p.foundStray
	}
	return author != claim.ByUser
}

func (p *planner) pointsAtUs(target string) bool {
	_, inside := fsutil.Within(p.LinkedDir, target)
	return inside
}

// namesLinkedDir reports whether settings have a path into playbook's link to the rules repo.
func (p *planner) namesLinkedDir(text []byte) bool {
	return p.LinkedDir != "" && bytes.Contains(text, []byte(p.LinkedDir+"/"))
}
