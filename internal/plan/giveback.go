package plan

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// Original is something of the user's that a takeover set aside.
type Original struct {
	Owner      string
	ReplacedBy claim.Replacement
	Kept       string // the path of a whole file, link or folder
	Path, Text string // or the file that a piece was in, and its text
}

// Originals lists what was set aside for a replacement.
func Originals(evicted []receipt.Evicted, keptDir string) (all []Original) {
	for _, e := range evicted {
		all = append(all, wholeOriginal(e, fsutil.Real(keptDir)))
		for _, piece := range e.Pieces {
			all = append(all, pieceOriginal(e, piece))
		}
	}
	return slices.DeleteFunc(all, func(original Original) bool { return original.ReplacedBy.Part == "" })
}

func wholeOriginal(e receipt.Evicted, keptDir string) Original {
	return Original{Owner: e.Owner, ReplacedBy: e.ReplacedBy, Kept: filepath.Join(keptDir, e.Original)}
}

func pieceOriginal(e receipt.Evicted, piece receipt.Piece) Original {
	return Original{Owner: e.Owner, ReplacedBy: piece.ReplacedBy, Path: e.Path, Text: piece.Text}
}

// giveBack returns the originals whose replacements this run takes away. It comes before all else, so that the
// ownership table finds them in place as the user's.
func (p *planner) giveBack() error {
	if len(p.Orphans) == 0 {
		return nil
	}
	for i := range slices.Backward(p.evicted) {
		evicted := p.evicted[i]
		path, err := p.resolveSlot(evicted.Slot)
		if err != nil {
			return err
		}
		_, staysInstalled := p.Choices.Folders[evicted.Owner]
		switch {
		case !staysInstalled || p.Fence(path) != "":
		case evicted.Kind == claim.Entry:
			err = p.giveBackEntry(i, path)
		default:
			err = p.giveBackPieces(i, path)
		}
		if err != nil {
			return (&file{shown: evicted.Path}).blame(err)
		}
	}
	return nil
}

func (p *planner) giveBackEntry(i int, path string) error {
	evicted := p.evicted[i]
	if !p.Orphans[wholeOriginal(evicted, p.KeptDir)] {
		return nil
	}
	p.evicted = slices.Delete(p.evicted, i, i+1)
	original, err := p.loadKept(evicted.Original)
	if err != nil || original.Type == fsutil.Absent {
		return err
	}
	now, err := p.draft.load(path)
	if err != nil {
		return err
	}
	p.dropRecords(path, func(r receipt.Record) bool {
		ours := r.Knows(now.Fingerprint())
		if ours && !now.Equal(original) {
			p.draft.put(path, fsutil.Node{}, r.Origin)
		}
		return ours || now.Type == fsutil.Absent || now.Equal(original)
	})
	return p.readmitAt(path, evicted)
}

func (p *planner) giveBackPieces(i int, path string) error {
	evicted := &p.evicted[i]
	returning := receipt.Evicted{Slot: evicted.Slot}
	var staying []receipt.Piece
	for _, piece := range evicted.Pieces {
		if p.Orphans[pieceOriginal(*evicted, piece)] {
			returning.Pieces = append(returning.Pieces, piece)
		} else {
			staying = append(staying, piece)
		}
	}
	if returning.Pieces == nil {
		return nil
	}
	node, err := p.loadShared(&file{fileID: fileID{path: path}})
	if err != nil {
		return err
	}
	before, err := p.withoutOurs(path, node.Content)
	if err != nil {
		return err
	}
	var content []byte
	if returning.Kind == claim.Block {
		content, err = p.returnText(node.Content, returning.Pieces)
	} else {
		content, err = p.returnSettings(path, node.Content, returning)
	}
	if err != nil {
		return err
	}
	p.putGivenBack(path, node, content)
	p.reportGivenBack(evicted.Owner, returning)
	evicted.Pieces = staying
	return p.renewLeft(i, path, evicted.Unedited(before))
}

func (p *planner) putGivenBack(path string, node fsutil.Node, content []byte) {
	if bytes.Equal(content, node.Content) {
		return
	}
	if node.Type == fsutil.Absent {
		node = fsutil.NewFile(nil, 0o600)
	}
	node.Content = content
	node.Modified = time.Time{}
	p.draft.put(path, node, claim.Origin{})
}

func (p *planner) reportGivenBack(owner string, returning receipt.Evicted) {
	for _, piece := range returning.Pieces {
		part := piece.ReplacedBy.Part
		label := "your own rules"
		if part != claim.Rules {
			label = "your own " + strings.TrimSuffix(string(part), "s") + " " + piece.ReplacedBy.Name
		}
		change := Change{Origin: claim.Origin{Owner: owner, Part: part, Label: label}, Verb: Restore, Path: returning.Path}
		if !slices.Contains(p.plan.Changes, change) {
			p.plan.Changes = append(p.plan.Changes, change)
		}
	}
}

// renewLeft decides whether an uninstall may still put the whole original file back, byte for byte.
// It may not if the user has edited the file, or if a later takeover kept a copy that lacks the returned pieces.
func (p *planner) renewLeft(i int, path string, unedited bool) error {
	evicted := &p.evicted[i]
	sameFile := func(e receipt.Evicted) bool { return e.Path == evicted.Path }
	if unedited && !slices.ContainsFunc(p.evicted[i+1:], sameFile) {
		left, err := p.withoutOurs(path, p.draft.entries[path].after.Content)
		if !evicted.Unedited(left) {
			evicted.LeftLater = append(slices.Clone(evicted.LeftLater), fsutil.Hash(left))
		}
		return err
	}
	for later := i + 1; later < len(p.evicted); later++ {
		if sameFile(p.evicted[later]) {
			p.evicted[later].Left = ""
			p.evicted[later].LeftLater = nil
		}
	}
	return nil
}

// returnText works on the text without playbook's block, where the replacement must not pass for the original.
func (p *planner) returnText(text []byte, pieces []receipt.Piece) ([]byte, error) {
	body, hasBlock, err := p.Block.Get(text)
	if err != nil || !hasBlock {
		return withText(text, pieces), err
	}
	own, err := p.Block.Remove(text)
	if err != nil {
		return nil, err
	}
	return p.Block.Set(withText(own, pieces), body)
}

// returnSettings takes playbook's entries out of the places that pieces return to, and forgets those that equal a piece.
func (p *planner) returnSettings(path string, text []byte, returning receipt.Evicted) ([]byte, error) {
	parsed, err := edit.Parse(returning.Format, text)
	if err != nil {
		return nil, err
	}
	for _, piece := range returning.Pieces {
		if piece.Shape == nil {
			err = p.freeValue(path, parsed, piece)
		} else if piece.Shape.Positional {
			err = p.freePosition(path, parsed, piece)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, piece := range returning.Pieces {
		p.dropRecords(path, func(r receipt.Record) bool { return passesFor(piece, r) })
	}
	if text, err = parsed.Bytes(); err != nil {
		return nil, err
	}
	return withPieces(text, returning)
}

func (p *planner) freeValue(path string, parsed edit.Document, piece receipt.Piece) error {
	value, err := parsed.Get(piece.Key)
	if err != nil {
		return err
	}
	ours := false
	p.dropRecords(path, func(r receipt.Record) bool {
		sameKey := slices.Equal(r.Key, piece.Key)
		ours = ours || sameKey && value != nil && r.Knows(claim.ValueFingerprint(value))
		return sameKey
	})
	if !ours {
		return nil
	}
	_, err = parsed.Set(piece.Key, json.RawMessage(piece.Text))
	return err
}

// freePosition empties the position that a harness trusts a returning element in, if one of playbook's has taken it.
// That one is added again further down, if it is still claimed.
func (p *planner) freePosition(path string, parsed edit.Document, piece receipt.Piece) error {
	a, err := readArray(parsed, piece.Key, *piece.Shape)
	if err != nil || piece.Element >= len(a.elements) {
		return err
	}
	occupant := receipt.Piece{Key: piece.Key, Shape: piece.Shape, Text: string(a.elements[piece.Element])}
	ours := false
	p.dropRecords(path, func(r receipt.Record) bool {
		ours = ours || passesFor(occupant, r)
		return passesFor(occupant, r)
	})
	if ours {
		_, err = a.Set(a.keyOf(piece.Element), a.hole())
	}
	return err
}

// dropRecords makes the rest of the run forget the chosen records of a resolved path.
func (p *planner) dropRecords(path string, chosen func(receipt.Record) bool) {
	p.Receipt.Records = slices.DeleteFunc(slices.Clone(p.Receipt.Records), func(r receipt.Record) bool {
		resolved, _ := p.resolveSlot(r.Slot)
		return resolved == path && chosen(r)
	})
}
