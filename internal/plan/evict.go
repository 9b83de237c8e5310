package plan

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/disk"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/receipt"
)

// evict lifts out what --take-over replaces, before any claim is looked at.
func (p *planner) evict() error {
	p.evicted = slices.Clone(p.Receipt.Evicted)
	p.resolver.Unlinked = map[string]bool{}
	var paths []string
	byPath := map[string][]claim.Eviction{}
	for _, eviction := range p.Evictions {
		path, err := p.resolveSlot(eviction.Slot)
		if err != nil {
			return err
		}
		if p.Fence(path) != "" {
			continue
		}
		if byPath[path] == nil {
			paths = append(paths, path)
		}
		byPath[path] = append(byPath[path], eviction)
	}
	for _, path := range paths {
		if err := p.evictFrom(path, byPath[path]); err != nil {
			return (&file{shown: byPath[path][0].Path}).blame(err)
		}
	}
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
	if err != nil || original.Type == disk.Absent {
		return err
	}
	first := evictions[0]
	evicted := receipt.Evicted{Slot: claim.Slot{Kind: first.Kind, Path: first.Path, Format: first.Format}, Origin: first.Origin}
	var left []byte
	switch first.Kind {
	case claim.Entry:
		p.resolver.Unlinked[path] = true
		p.draft.put(path, disk.Node{}, first.Origin)
	case claim.Block:
		left, evicted.Pieces = liftText(original.Content, evictions)
	default:
		left, evicted.Pieces, err = liftElements(original.Content, evictions)
	}
	if err != nil || first.Kind != claim.Entry && evicted.Pieces == nil {
		return err
	}
	if first.Kind != claim.Entry {
		evicted.Left = disk.Hash(left)
		p.putShared(path, original, left)
	}
	if evicted.Original, err = p.putKept(evicted.Slot, original.Fingerprint(), original); err != nil {
		return err
	}
	for _, eviction := range evictions {
		p.plan.Changes = append(p.plan.Changes, Change{
			Origin: eviction.Origin, Verb: SetAside, Path: eviction.Path, Link: original.Type == disk.Link,
			Saved: filepath.Join(p.KeptDir, evicted.Original),
		})
	}
	if !slices.ContainsFunc(p.evicted, func(e receipt.Evicted) bool { return e.Original == evicted.Original }) {
		p.evicted = append(p.evicted, evicted)
	}
	return nil
}

func liftText(text []byte, evictions []claim.Eviction) (left []byte, pieces []receipt.Piece) {
	for _, eviction := range evictions {
		if at := bytes.LastIndex(text, []byte(eviction.Text)); at >= 0 && eviction.Text != "" {
			text = slices.Concat(text[:at], text[at+len(eviction.Text):])
			pieces = append(pieces, receipt.Piece{Text: eviction.Text})
		}
	}
	return text, pieces
}

func liftElements(text []byte, evictions []claim.Eviction) (left []byte, pieces []receipt.Piece, err error) {
	parsed, err := edit.Parse(evictions[0].Format, text)
	if err != nil {
		return nil, nil, err
	}
	for _, eviction := range evictions {
		a := &array{document: &document{Document: parsed, file: &file{}}, key: eviction.Key, shape: *eviction.Shape, slots: []*slot{{}}}
		if err := a.read(); err != nil {
			return nil, nil, err
		}
		for _, at := range a.byID[eviction.ID] {
			a.removed = append(a.removed, at)
			pieces = append(pieces, receipt.Piece{Key: eviction.Key, Text: string(at.view)})
		}
		if err := a.flush(); err != nil {
			return nil, nil, err
		}
	}
	left, err = parsed.Bytes()
	return left, pieces, err
}

// readmit puts evicted things back once playbook has left their harness.
func (p *planner) readmit() error {
	for _, evicted := range slices.Backward(p.evicted) {
		if _, stays := p.Choices.Folders[evicted.Owner]; stays {
			p.plan.Receipt.Evicted = slices.Insert(p.plan.Receipt.Evicted, 0, evicted)
		} else if err := p.readmitOne(evicted); err != nil {
			return (&file{shown: evicted.Path}).blame(err)
		}
	}
	return nil
}

func (p *planner) readmitOne(evicted receipt.Evicted) error {
	path, err := p.resolveSlot(evicted.Slot)
	if err != nil || p.Fence(path) != "" {
		return err
	}
	now, err := p.draft.load(path)
	if err != nil {
		return err
	}
	original, err := p.draft.load(filepath.Join(p.KeptDir, evicted.Original))
	if err != nil || original.Type == disk.Absent {
		return err
	}
	switch {
	case now.Equal(original):
		_, err = p.takeKept(evicted.Original)
		return err
	case now.Type == disk.Absent || evicted.Left == disk.Hash(now.Content):
		p.draft.put(path, original, evicted.Origin)
	case evicted.Kind == claim.Entry:
		p.plan.Kept = append(p.plan.Kept, Kept{Origin: evicted.Origin, Path: evicted.Path, Reason: "yours is in the way of what was set aside"})
		return nil
	default:
		content, err := appendPieces(now.Content, evicted)
		if err != nil {
			return err
		}
		p.putShared(path, now, content)
	}
	p.plan.Changes = append(p.plan.Changes, Change{Origin: evicted.Origin, Verb: Restore, Path: evicted.Path, Link: original.Type == disk.Link})
	_, err = p.takeKept(evicted.Original)
	return err
}

// appendPieces returns evicted text or elements to a file that the user has edited since.
func appendPieces(text []byte, evicted receipt.Evicted) ([]byte, error) {
	if evicted.Kind == claim.Block {
		for _, piece := range evicted.Pieces {
			if bytes.Contains(text, []byte(piece.Text)) {
				continue
			}
			if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
				text = slices.Concat(text, []byte("\n"))
			}
			text = slices.Concat(text, []byte(piece.Text))
		}
		return text, nil
	}
	parsed, err := edit.Parse(evicted.Format, text)
	if err != nil {
		return nil, err
	}
	for _, piece := range evicted.Pieces {
		value := json.RawMessage(piece.Text)
		if !json.Valid(value) {
			return nil, fault.New("the receipt's record of what was set aside is damaged")
		}
		present, err := parsed.Elements(piece.Key)
		if err == nil && !slices.ContainsFunc(present, func(e json.RawMessage) bool { return claim.ValueFingerprint(e) == claim.ValueFingerprint(value) }) {
			_, err = parsed.Append(piece.Key, value)
		}
		if err != nil {
			return nil, err
		}
	}
	return parsed.Bytes()
}
