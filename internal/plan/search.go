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

// searchPlaces looks for what can only be playbook's, for a receipt that is lost or is on another machine.
// A place that cannot be read holds nothing to find.
func (p *planner) searchPlaces() {
	for _, place := range p.in.Places {
		if place.Kind != claim.Entry {
			p.searchFile(place)
		}
	}
	// The folders come last, since isStray asks whether the files had strays.
	for _, place := range p.in.Places {
		if place.Kind == claim.Entry {
			p.searchFolder(place)
		}
	}
}

// markOurs notes that the search has found something in a slot that can only be playbook's.
func (p *planner) markOurs(f *file, at claim.Slot, origin claim.Origin) {
	s := f.slotAt(at, origin)
	s.foundBySearch = true
	p.foundStray = p.foundStray || s.stray()
}

// needsSearch reports whether a shared file may hold something of playbook's that the receipt does not know of.
func (p *planner) needsSearch(f *file, place claim.Place) bool {
	switch {
	case p.uninstalling():
		return true
	case slices.ContainsFunc(f.slots, (*slot).recorded):
		return false // It was searched when it was new to the install.
	case f.slots != nil:
		return true
	}
	// Nothing is claimed here. Only a first install looks, and only for what it could take out.
	canHoldStrays := place.Kind == claim.Block || place.Ours != nil
	return canHoldStrays && !p.in.Receipt.Installed()
}

// searchFile looks into a shared file if that is needed. It gives the file its place's hint in any case.
func (p *planner) searchFile(place claim.Place) {
	at := claim.Slot{Kind: place.Kind, Path: place.Path}
	f := p.reachFile(at)
	if f == nil {
		return
	}
	f.hint = place.Hint
	if !p.needsSearch(f, place) {
		return
	}
	state, err := p.draft.stat(f.path)
	if err != nil || state.after.Type != fsutil.File {
		return
	}
	if place.Kind == claim.Block {
		node, _ := p.draft.load(f.path)
		if _, found, _ := p.in.Block.Get(node.Content); found {
			p.markOurs(f, at, claim.Origin{Owner: place.Owner, Label: claim.BlockLabel})
		}
	} else if p.searchDocument(f, place) && !slices.ContainsFunc(f.slots, (*slot).recorded) {
		p.inherit(f, place)
	}
}

// searchDocument reports whether a settings file holds something that can only be playbook's.
func (p *planner) searchDocument(f *file, place claim.Place) (found bool) {
	node, _ := p.draft.load(f.path)
	found = p.namesLinkedDir(node.Content)
	if place.Ours == nil {
		return found
	}
	document, err := edit.Parse(place.Format, node.Content)
	if err != nil {
		return false
	}
	for _, at := range place.Elements(document) {
		if place.Ours(at.ID) {
			p.markOurs(f, at, claim.Origin{Owner: place.Owner, Label: claim.Dotted(at.Key)})
			found = true
		}
	}
	return found
}

// inherit deals with a settings file that playbook has written to, though the receipt knows nothing of it.
func (p *planner) inherit(f *file, place claim.Place) {
	// Two places may be in one file, which is reported once.
	if p.uninstalling() && !f.record.Inherited {
		p.leaveAlone(LeftAlone{
			Origin: claim.Origin{Owner: place.Owner, Label: "any other settings from the rules repo"},
			Path:   place.Path,
			Reason: "without a receipt they cannot be told from yours",
			Unsure: true,
		})
	}
	f.record.Inherited = true
}

func (p *planner) searchFolder(place claim.Place) {
	dir, err := p.resolver.Target(place.Path)
	if err != nil {
		return
	}
	children, _ := os.ReadDir(dir)
	for _, child := range children {
		path := filepath.Join(dir, child.Name())
		known := p.byID[idOf(path, claim.Entry)] != nil
		state := p.draft.paths[path]
		takenOver := state != nil && state.written // It has just been set aside, or put back.
		if known || takenOver || !p.isStray(path) {
			continue
		}
		at := claim.Slot{Kind: claim.Entry, Path: filepath.Join(place.Path, child.Name())}
		if f := p.reachFile(at); f != nil {
			p.markOurs(f, at, claim.Origin{Owner: place.Owner})
		}
	}
}

// isStray reports whether a link or file that nothing claims or records can only be playbook's.
func (p *planner) isStray(path string) bool {
	name := filepath.Base(path)
	if target, err := os.Readlink(path); err == nil {
		// Under another name it is the user's alias, which stays for as long as it leads somewhere.
		return p.isOurLink(target) && (p.uninstalling() || filepath.Base(target) == name)
	}
	// While playbook is installed, each generated file has a record. Others may be another machine's, from dotfiles.
	if p.in.Receipt.Installed() && !p.uninstalling() {
		return false
	}
	text, _ := fsutil.ReadFile(path)
	author := claim.AuthorOf(name, text)
	if author == claim.Unsealed {
		// The user may have made it their own, unless a whole install has been left behind with it.
		return p.uninstalling() && !p.in.Receipt.Installed() && p.foundStray
	}
	return author != claim.ByUser
}

func (p *planner) isOurLink(target string) bool { return fsutil.Contains(p.in.LinkedDir, target) }

// namesLinkedDir reports whether settings have a path into playbook's link to the rules repo.
func (p *planner) namesLinkedDir(text []byte) bool {
	return p.in.LinkedDir != "" && bytes.Contains(text, []byte(p.in.LinkedDir+"/"))
}
