package plan

import (
	"bytes"
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// evict lifts out what --take-over replaces, before any claim is looked at.
func (p *planner) evict() error {
	byPath := map[string][]claim.Eviction{}
	for _, eviction := range p.Evictions {
		path, err := p.resolveSlot(eviction.Slot)
		if err != nil {
			return err
		}
		// Two harnesses may reach one thing through a link.
		if p.Fence(path) == "" && !slices.ContainsFunc(byPath[path], func(e claim.Eviction) bool {
			return e.Address() == eviction.Address() && e.Offset == eviction.Offset
		}) {
			byPath[path] = append(byPath[path], eviction)
		}
	}
	unlinked := map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		unlinked[path] = byPath[path][0].Kind == claim.Entry
		if err := p.evictFrom(path, byPath[path]); err != nil {
			return (&file{shown: byPath[path][0].Path}).blame(err)
		}
	}
	p.resolver.Unlinked = unlinked
	p.resolver.ForgetFolders()
	return nil
}

func (p *planner) resolveSlot(at claim.Slot) (string, error) {
	if at.Kind == claim.Entry {
		return p.resolver.Entry(at.Path)
	}
	return p.resolver.File(at.Path)
}

func (p *planner) evictFrom(path string, evictions []claim.Eviction) error {
	original, err := p.draft.load(path)
	if err != nil || original.Type == fsutil.Absent {
		return err
	}
	first := evictions[0]
	evicted := receipt.Evicted{Slot: claim.Slot{Kind: first.Kind, Path: first.Path, Format: first.Format}, Origin: claim.Origin{Owner: first.Owner}}
	if first.Kind == claim.Entry {
		evicted.ReplacedBy = first.ReplacedBy
		p.draft.put(path, fsutil.Node{}, first.Origin)
	} else if original, err = p.evictPieces(path, original, evictions, &evicted); err != nil || evicted.Pieces == nil {
		return err
	}
	if evicted.Original, err = p.putKept(evicted.Slot, original.Fingerprint(), original); err != nil {
		return err
	}
	for _, eviction := range evictions {
		change := Change{Origin: eviction.Origin, Verb: SetAside, Path: eviction.Path, Link: original.Type == fsutil.Link}
		if first.Kind == claim.Entry && !change.Link {
			change.Saved = filepath.Join(p.KeptDir, evicted.Original)
		}
		if !slices.Contains(p.plan.Changes, change) {
			p.plan.Changes = append(p.plan.Changes, change)
		}
	}
	p.evicted = append(slices.DeleteFunc(p.evicted, func(e receipt.Evicted) bool { return e.Original == evicted.Original }), evicted)
	return nil
}

// evictPieces edits a shared file, and returns it as an uninstall would have left it until now.
func (p *planner) evictPieces(path string, node fsutil.Node, evictions []claim.Eviction, evicted *receipt.Evicted) (original fsutil.Node, err error) {
	var left []byte
	if evicted.Kind == claim.Block {
		left, evicted.Pieces = liftText(node.Content, evictions)
	} else {
		left, evicted.Pieces, err = liftSettings(node.Content, evictions)
	}
	if err != nil || evicted.Pieces == nil {
		return node, err
	}
	evicted.Was = fsutil.Hash(node.Content)
	p.putShared(path, node, left)
	if left, err = p.withoutOurs(path, left); err != nil {
		return node, err
	}
	evicted.Left = fsutil.Hash(left)
	node.Content, err = p.withoutOurs(path, node.Content)
	return node, err
}

// withoutOurs is what an uninstall would leave of this content at a resolved path.
func (p *planner) withoutOurs(path string, content []byte) ([]byte, error) {
	in := p.Input
	in.Claims, in.Evictions, in.Places, in.Choices, in.Receipt.Evicted = nil, nil, nil, receipt.Choices{}, nil
	in.Orphans = nil
	elsewhere := func(other string) bool {
		resolved, _ := p.resolver.File(other)
		return resolved != path
	}
	in.Receipt.Records = slices.DeleteFunc(slices.Clone(in.Receipt.Records), func(r receipt.Record) bool {
		return r.Kind == claim.Entry || elsewhere(r.Path)
	})
	in.Receipt.Containers = slices.DeleteFunc(slices.Clone(in.Receipt.Containers), func(c receipt.Container) bool { return elsewhere(c.Path) })
	uninstall, node := newPlanner(in), fsutil.NewFile(content, 0o600)
	uninstall.resolver = p.resolver
	uninstall.draft.entries[path] = &entry{path: path, before: node, after: node, loaded: true}
	if err := uninstall.settle(); err != nil {
		return nil, err
	}
	return uninstall.draft.entries[path].after.Content, nil
}

func liftText(text []byte, evictions []claim.Eviction) (left []byte, pieces []receipt.Piece) {
	slices.SortFunc(evictions, func(a, b claim.Eviction) int { return cmp.Compare(a.Offset, b.Offset) })
	from := 0
	for _, eviction := range evictions {
		if at := eviction.Offset; at >= from && at < len(text) && bytes.HasPrefix(text[at:], []byte(eviction.Text)) {
			left, from = append(left, text[from:at]...), at+len(eviction.Text)
			pieces = append(pieces, receipt.Piece{Text: eviction.Text, ReplacedBy: eviction.ReplacedBy})
		}
	}
	return append(left, text[from:]...), pieces
}

func liftSettings(text []byte, evictions []claim.Eviction) (left []byte, pieces []receipt.Piece, err error) {
	parsed, err := edit.Parse(evictions[0].Format, text)
	if err != nil {
		return nil, nil, err
	}
	arrays := map[string]*array{}
	for _, eviction := range evictions {
		if eviction.Kind == claim.Value {
			value, err := parsed.Get(eviction.Key)
			if err == nil && value != nil {
				piece := receipt.Piece{Key: eviction.Key, Text: string(value), ReplacedBy: eviction.ReplacedBy}
				pieces = append(pieces, piece)
				err = parsed.Delete(eviction.Key)
			}
			if err != nil {
				return nil, nil, err
			}
			continue
		}
		name := claim.Dotted(eviction.Key)
		if arrays[name] == nil {
			if arrays[name], err = readArray(parsed, eviction.Key, *eviction.Shape); err != nil {
				return nil, nil, err
			}
		}
		if a := arrays[name]; eviction.Nth < len(a.byID[eviction.ID]) {
			at := a.byID[eviction.ID][eviction.Nth]
			a.removed = append(a.removed, at)
			pieces = append(pieces, receipt.Piece{
				Key: eviction.Key, Text: string(at.view), Shape: eviction.Shape, Element: at.element, Item: at.item,
				ReplacedBy: eviction.ReplacedBy,
			})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		if err := arrays[name].flush(); err != nil {
			return nil, nil, err
		}
	}
	left, err = parsed.Bytes()
	return left, pieces, err
}

// readArray opens an array that no claim or record has a say in.
func readArray(parsed edit.Document, key edit.Key, shape claim.Shape) (*array, error) {
	a := &array{document: &document{Document: parsed, file: &file{}}, key: key, shape: shape, slots: []*slot{{}}}
	return a, a.read(nil)
}
