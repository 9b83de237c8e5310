package plan

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// putBackPieces puts the pieces of p.takeovers[i] that Input.PutBack lists into a file that playbook goes on using.
func (p *planner) putBackPieces(i int, path string) error {
	aside := &p.takeovers[i]
	back := receipt.SetAside{Slot: aside.Slot}
	var staying []receipt.Piece
	for _, piece := range aside.Pieces {
		if p.in.PutBack[pieceOriginal(*aside, piece)] {
			back.Pieces = append(back.Pieces, piece)
		} else {
			staying = append(staying, piece)
		}
	}
	if back.Pieces == nil {
		return nil
	}

	old, err := p.loadShared(path)
	if err != nil {
		return err
	}
	usersContent, err := p.withoutOurs(path, old.Content)
	if err != nil {
		return err
	}
	var content []byte
	if back.Kind == claim.Block {
		content, err = p.putBackText(old.Content, back.Pieces)
	} else {
		content, err = p.putBackSettings(path, old.Content, back)
	}
	if err != nil {
		return err
	}
	if !bytes.Equal(content, old.Content) {
		p.draft.put(path, withContent(old, content, 0o600))
	}

	for _, piece := range back.Pieces {
		origin := claim.Origin{Owner: aside.Owner, Part: piece.ReplacedBy.Part, Label: pieceLabel(piece)}
		p.addChangeOnce(Change{Origin: origin, Verb: Restore, Path: aside.Path})
	}
	aside.Pieces = staying
	// An uninstall may still put the whole original back, unless the user has edited the file or taken it over again.
	takenOverAgain := p.outdateLaterCopies(i)
	if takenOverAgain || !aside.Unedited(usersContent) {
		return nil
	}
	return p.countAsUnedited(aside, path)
}

// pieceLabel is like "your own hook audit" for a setting. A piece of text has no name.
func pieceLabel(piece receipt.Piece) string {
	part := string(piece.ReplacedBy.Part)
	if piece.Key == nil {
		return "your own " + part
	}
	return "your own " + strings.TrimSuffix(part, "s") + " " + piece.ReplacedBy.Name
}

// outdateLaterCopies stops the later takeovers of a file from putting their whole copies back, which lack the pieces
// of p.takeovers[i]. It reports whether there are any.
func (p *planner) outdateLaterCopies(i int) (found bool) {
	for j := i + 1; j < len(p.takeovers); j++ {
		later := &p.takeovers[j]
		if later.Path == p.takeovers[i].Path {
			found = true
			later.HashAfter = ""
			later.LaterHashes = nil
		}
	}
	return found
}

// countAsUnedited notes that what the draft now has in a file is not the user's edit.
func (p *planner) countAsUnedited(aside *receipt.SetAside, path string) error {
	usersContent, err := p.withoutOurs(path, p.draft.paths[path].after.Content)
	if err != nil {
		return err
	}
	if !aside.Unedited(usersContent) {
		aside.LaterHashes = append(slices.Clone(aside.LaterHashes), fsutil.Hash(usersContent))
	}
	return nil
}

// putBackText works on the text without playbook's block, where the replacement must not pass for the original.
func (p *planner) putBackText(text []byte, pieces []receipt.Piece) ([]byte, error) {
	body, hasBlock, err := p.in.Block.Get(text)
	if err != nil || !hasBlock {
		return withText(text, pieces), err
	}
	usersText, err := p.in.Block.Remove(text)
	if err != nil {
		return nil, err
	}
	return p.in.Block.Set(withText(usersText, pieces), body)
}

// putBackSettings takes playbook's settings out of the way of the pieces, and forgets those that equal a piece.
func (p *planner) putBackSettings(path string, text []byte, back receipt.SetAside) ([]byte, error) {
	doc, err := edit.Parse(back.Format, text)
	if err != nil {
		return nil, err
	}
	for _, piece := range back.Pieces {
		if piece.Shape == nil {
			err = p.giveUpValue(path, doc, piece)
		} else if piece.Shape.Positional {
			err = p.giveUpPosition(path, doc, piece)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, piece := range back.Pieces {
		p.dropRecords(path, func(r receipt.Record) bool { return passesFor(piece, r) })
	}
	text, err = doc.Bytes()
	if err != nil {
		return nil, err
	}
	return withPieces(text, back)
}

// giveUpValue forgets the piece's key, and sets it to the piece if it holds playbook's value.
func (p *planner) giveUpValue(path string, doc edit.Document, piece receipt.Piece) error {
	value, err := doc.Get(piece.Key)
	if err != nil {
		return err
	}
	dropped := p.dropRecords(path, func(r receipt.Record) bool { return slices.Equal(r.Key, piece.Key) })
	knowsValue := func(r receipt.Record) bool { return r.Knows(claim.ValueFingerprint(value)) }
	if value != nil && slices.ContainsFunc(dropped, knowsValue) {
		_, err = doc.Set(piece.Key, json.RawMessage(piece.Text))
	}
	return err
}

// giveUpPosition leaves a placeholder at the piece's old index, if an element of playbook's has taken it.
// That element is added again further down, if it is still claimed.
func (p *planner) giveUpPosition(path string, doc edit.Document, piece receipt.Piece) error {
	a, err := readArray(doc, piece.Key, *piece.Shape)
	if err != nil || piece.Element >= len(a.elements) {
		return err
	}
	occupant := receipt.Piece{Key: piece.Key, Shape: piece.Shape, Text: string(a.elements[piece.Element])}
	dropped := p.dropRecords(path, func(r receipt.Record) bool { return passesFor(occupant, r) })
	if dropped == nil {
		return nil
	}
	return a.set(a.elementKey(piece.Element), a.shape.Placeholder())
}
