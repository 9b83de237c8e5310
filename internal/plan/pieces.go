package plan

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/receipt"
)

// This file cuts pieces out of a shared file's content, and puts them in again. It needs no planner.

// cutPieces returns what is left of a file, and those of the requested pieces that were in it.
func cutPieces(text []byte, requests []claim.SetAside) (rest []byte, pieces []receipt.Piece, err error) {
	if requests[0].Kind != claim.Block {
		return cutSettings(text, requests)
	}
	slices.SortFunc(requests, func(a, b claim.SetAside) int { return cmp.Compare(a.Offset, b.Offset) })
	from := 0
	for _, request := range requests {
		at := request.Offset
		if from <= at && at < len(text) && bytes.HasPrefix(text[at:], []byte(request.Text)) {
			rest = append(rest, text[from:at]...)
			from = at + len(request.Text)
			pieces = append(pieces, receipt.Piece{Text: request.Text, ReplacedBy: request.ReplacedBy})
		}
	}
	return append(rest, text[from:]...), pieces, nil
}

func cutSettings(text []byte, requests []claim.SetAside) (rest []byte, pieces []receipt.Piece, err error) {
	doc, err := edit.Parse(requests[0].Format, text)
	if err != nil {
		return nil, nil, err
	}
	arrays := arrayCache{}
	for _, request := range requests {
		piece := receipt.Piece{Key: request.Key, Shape: request.Shape, ReplacedBy: request.ReplacedBy}
		if request.Kind == claim.Value {
			err = cutValue(doc, &piece)
		} else {
			err = cutMember(doc, arrays, request.Slot, &piece)
		}
		if err != nil {
			return nil, nil, err
		}
		if piece.Text != "" {
			pieces = append(pieces, piece)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(arrays)) {
		if err := arrays[name].flushRemovals(); err != nil {
			return nil, nil, err
		}
		if _, err := arrays[name].trimPlaceholders(); err != nil {
			return nil, nil, err
		}
	}
	rest, err = doc.Bytes()
	return rest, pieces, err
}

// cutValue moves the value at the piece's key into the piece, if there is one.
func cutValue(doc edit.Document, piece *receipt.Piece) error {
	value, err := doc.Get(piece.Key)
	if err != nil || value == nil {
		return err
	}
	piece.Text = string(value)
	return doc.Delete(piece.Key)
}

// cutMember copies a slot's member into the piece, if there is one, and queues its removal in one of the arrays.
func cutMember(doc edit.Document, arrays arrayCache, slot claim.Slot, piece *receipt.Piece) error {
	a, err := arrays.of(doc, slot)
	if err != nil {
		return err
	}
	if twins := a.byID[slot.ID]; slot.Nth < len(twins) {
		at := twins[slot.Nth]
		a.toRemove = append(a.toRemove, at)
		piece.Text = string(at.view)
		piece.Element = at.element
		piece.Member = at.member
	}
	return nil
}

// withPieces adds pieces to a file that may have been edited since they were cut. The user's later version wins.
func withPieces(text []byte, aside receipt.SetAside) ([]byte, error) {
	if aside.Kind == claim.Block {
		return withText(text, aside.Pieces), nil
	}
	doc, err := edit.Parse(aside.Format, text)
	if err != nil {
		return nil, err
	}
	pieces := slices.SortedStableFunc(slices.Values(aside.Pieces), func(a, b receipt.Piece) int {
		return cmp.Or(cmp.Compare(a.Element, b.Element), cmp.Compare(a.Member, b.Member))
	})
	for _, piece := range pieces {
		if err := addSetting(doc, piece); err != nil {
			return nil, err
		}
	}
	return doc.Bytes()
}

// withText appends each piece whose lines the text does not have.
func withText(text []byte, pieces []receipt.Piece) []byte {
	newline := []byte("\n")
	asLines := func(text []byte) []byte {
		return slices.Concat(newline, bytes.TrimSpace(bytes.ReplaceAll(text, []byte("\r"), nil)), newline)
	}
	present := asLines(text)
	for _, piece := range pieces {
		if bytes.Contains(present, asLines([]byte(piece.Text))) {
			continue
		}
		if len(text) > 0 && !bytes.HasSuffix(text, newline) {
			text = slices.Concat(text, newline)
		}
		text = slices.Concat(text, []byte(piece.Text))
	}
	return text
}

func addSetting(doc edit.Document, piece receipt.Piece) error {
	value := json.RawMessage(piece.Text)
	isOneThing := piece.Shape == nil || len(piece.Shape.Members(value)) == 1
	if !json.Valid(value) || piece.Key == nil || !isOneThing {
		return fault.New("the receipt's record of what was set aside is damaged")
	}
	if piece.Shape != nil {
		return addMember(doc, piece)
	}
	present, err := doc.Get(piece.Key)
	if err == nil && present == nil {
		_, err = doc.Set(piece.Key, value)
	}
	return err
}

// addMember adds a member that the array lacks: at its old position if that matters and is free, or else at the end.
func addMember(doc edit.Document, piece receipt.Piece) error {
	a, err := readArray(doc, piece.Key, *piece.Shape)
	if err != nil {
		return err
	}
	view := json.RawMessage(piece.Text)
	twins := a.byID[a.shape.Members(view)[0].ID]
	if slices.ContainsFunc(twins, func(at position) bool { return sameValue(at.view, view) }) {
		return nil
	}
	if a.shape.Positional && piece.Element < len(a.elements) {
		if added, err := a.addAtOldPosition(piece); added {
			return err
		}
	}
	_, err = doc.Append(a.key, view)
	return err
}

func (a *array) addAtOldPosition(piece receipt.Piece) (added bool, err error) {
	view := json.RawMessage(piece.Text)
	occupant := a.elements[piece.Element]
	if a.shape.IsPlaceholder(occupant) {
		return true, a.set(a.elementKey(piece.Element), view)
	}
	group, members := a.shape.Split(occupant)
	oldGroup, cut := a.shape.Split(view)
	switch {
	case !sameValue(edit.Encode(group), edit.Encode(oldGroup)):
		return false, nil
	case piece.Member < len(members) && sameValue(members[piece.Member], json.RawMessage(a.shape.NoOp)):
		return true, a.set(a.memberKey(piece.Element, piece.Member), cut[0])
	case piece.Member == len(members):
		_, err = a.doc.Append(a.elementKey(piece.Element, a.shape.Nested), cut[0])
		return true, err
	}
	return false, nil
}

func sameValue(a, b json.RawMessage) bool { return bytes.Equal(edit.Canonical(a), edit.Canonical(b)) }
