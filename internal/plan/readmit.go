package plan

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// readmit puts evicted things back, the latest first, once playbook has left their harness.
func (p *planner) readmit() error {
	for _, evicted := range slices.Backward(p.evicted) {
		path, err := p.resolveSlot(evicted.Slot)
		if err != nil {
			return err
		}
		if _, stays := p.Choices.Folders[evicted.Owner]; stays || p.claimed(fileID{path, evicted.Kind == claim.Entry}) {
			p.plan.Receipt.Evicted = slices.Insert(p.plan.Receipt.Evicted, 0, evicted)
			err = p.ensureKept(evicted.Original)
		} else {
			err = p.readmitAt(path, evicted)
		}
		if err != nil {
			return (&file{shown: evicted.Path}).blame(err)
		}
	}
	return nil
}

// originalIsBack reports whether an entry is again what a takeover set aside there, as after a restore.
func (p *planner) originalIsBack(s *slot, found string) bool {
	return s.Kind == claim.Entry && slices.ContainsFunc(p.evicted, func(e receipt.Evicted) bool {
		if e.Path != s.Path {
			return false
		}
		original, err := p.draft.load(filepath.Join(p.KeptDir, e.Original))
		return err == nil && original.Fingerprint() == found
	})
}

// claimed reports whether another harness still uses a file.
func (p *planner) claimed(id fileID) bool {
	f := p.byPath[id]
	return f != nil && slices.ContainsFunc(f.slots, func(s *slot) bool { return s.want != nil })
}

func (p *planner) readmitAt(path string, evicted receipt.Evicted) error {
	original, err := p.loadKept(evicted.Original)
	if err != nil || original.Type == fsutil.Absent || p.Fence(path) != "" {
		return err
	}
	now, err := p.draft.load(path)
	if err != nil {
		return err
	}
	back := original
	switch untouched := evicted.Unedited(now.Content); {
	case now.Equal(original), now.Type == fsutil.Absent && (evicted.Kind == claim.Entry || untouched):
	case evicted.Kind != claim.Entry && evicted.Pieces == nil && !untouched:
		back = now // All of it has been given back already.
	case evicted.Kind == claim.Entry || now.Type != fsutil.File && now.Type != fsutil.Absent:
		p.plan.Kept = append(p.plan.Kept, Kept{Origin: evicted.Origin, Path: evicted.Path, Reason: "it is in the way of what was set aside"})
		return nil
	default:
		if back = fsutil.NewFile(original.Content, cmp.Or(now.Mode, original.Mode)); !untouched {
			if back.Content, err = withPieces(now.Content, evicted); err != nil {
				return err
			}
		}
	}
	if !now.Equal(back) {
		origin := claim.Origin{Owner: evicted.Owner, Part: evicted.ReplacedBy.Part}
		p.draft.put(path, back, origin)
		change := Change{Origin: origin, Verb: Restore, Path: evicted.Path, Link: original.Type == fsutil.Link}
		p.plan.Changes = append(p.plan.Changes, change)
	}
	delete(p.created, path)
	_, err = p.takeKept(evicted.Original)
	return err
}

// withPieces returns what was evicted to a file that the user has edited since. Their later version of a piece wins.
func withPieces(text []byte, evicted receipt.Evicted) ([]byte, error) {
	if evicted.Kind == claim.Block {
		return withText(text, evicted.Pieces), nil
	}
	parsed, err := edit.Parse(evicted.Format, text)
	if err != nil {
		return nil, err
	}
	pieces := slices.SortedStableFunc(slices.Values(evicted.Pieces), func(a, b receipt.Piece) int {
		return cmp.Or(cmp.Compare(a.Element, b.Element), cmp.Compare(a.Item, b.Item))
	})
	for _, piece := range pieces {
		value := json.RawMessage(piece.Text)
		switch {
		case !json.Valid(value) || piece.Key == nil || piece.Shape != nil && len(piece.Shape.Items(value)) != 1:
			err = fault.New("the receipt's record of what was set aside is damaged")
		case piece.Shape != nil:
			err = returnElement(parsed, piece, value)
		default:
			var present json.RawMessage
			if present, err = parsed.Get(piece.Key); err == nil && present == nil {
				_, err = parsed.Set(piece.Key, value)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return parsed.Bytes()
}

func withText(text []byte, pieces []receipt.Piece) []byte {
	lines := func(text []byte) []byte {
		return slices.Concat([]byte("\n"), bytes.TrimSpace(bytes.ReplaceAll(text, []byte("\r"), nil)), []byte("\n"))
	}
	present := lines(text)
	for _, piece := range pieces {
		if bytes.Contains(present, lines([]byte(piece.Text))) {
			continue
		}
		if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
			text = slices.Concat(text, []byte("\n"))
		}
		text = slices.Concat(text, []byte(piece.Text))
	}
	return text
}

// returnElement appends an element, unless its position means something and is still free.
func returnElement(parsed edit.Document, piece receipt.Piece, view json.RawMessage) error {
	a, err := readArray(parsed, piece.Key, *piece.Shape)
	if err != nil || slices.ContainsFunc(a.byID[a.shape.Items(view)[0].ID], func(at position) bool {
		return claim.ValueFingerprint(at.view) == claim.ValueFingerprint(view)
	}) {
		return err
	}
	if a.shape.Positional && piece.Element < len(a.elements) {
		head, items := a.split(a.elements[piece.Element])
		ownHead, own := a.split(view)
		switch {
		case a.isHole(a.elements[piece.Element]):
			_, err = a.Set(a.keyOf(piece.Element), view)
			return err
		case head != ownHead:
		case piece.Item < len(items) && claim.ValueFingerprint(items[piece.Item]) == claim.ValueFingerprint([]byte(inertItem)):
			_, err = a.Set(a.keyOf(piece.Element, piece.Item), own[0])
			return err
		case piece.Item == len(items):
			_, err = a.Append(append(a.keyOf(piece.Element), a.shape.Within), own[0])
			return err
		}
	}
	_, err = a.Append(a.key, view)
	return err
}

// split parts an element into a fingerprint of its own fields, and its nested items.
func (a *array) split(element json.RawMessage) (head string, items []json.RawMessage) {
	var fields map[string]json.RawMessage
	// An element of another form has no items.
	_ = json.Unmarshal(element, &fields)
	_ = json.Unmarshal(fields[a.shape.Within], &items)
	delete(fields, a.shape.Within)
	return claim.ValueFingerprint(edit.Encode(fields)), items
}

// WithoutOriginals lists the records, less those of slots where an interrupted run or a restore has left the user's original.
// An original can equal its replacement, and would otherwise pass for playbook's.
func WithoutOriginals(journal receipt.Receipt, keptDir string) []receipt.Record {
	records := slices.Clone(journal.Records)
	for _, evicted := range journal.Evicted {
		// The kept copy is written before the original goes, and removed after it is back.
		if kept, _ := fsutil.Stat(filepath.Join(keptDir, evicted.Original)); kept.Type != fsutil.Absent {
			if now, _ := fsutil.Stat(evicted.Path); now.Type == fsutil.Link && now.Equal(kept) {
				records = slices.DeleteFunc(records, func(r receipt.Record) bool { return r.Path == evicted.Path })
			}
			if text, _ := fsutil.ReadFile(evicted.Path); evicted.Was != fsutil.Hash(text) {
				continue
			}
		}
		records = slices.DeleteFunc(records, func(r receipt.Record) bool {
			holdsPiece := func(piece receipt.Piece) bool { return passesFor(piece, r) }
			return r.Path == evicted.Path && (r.Kind == claim.Entry || slices.ContainsFunc(evicted.Pieces, holdsPiece))
		})
	}
	return records
}

// passesFor reports whether an original equals what a record describes.
func passesFor(piece receipt.Piece, record receipt.Record) bool {
	value := json.RawMessage(piece.Text)
	if piece.Shape != nil {
		value = piece.Shape.Meaning(value)
	}
	return piece.Key != nil && slices.Equal(piece.Key, record.Key) && record.Knows(claim.ValueFingerprint(value))
}
