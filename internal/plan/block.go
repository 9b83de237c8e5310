package plan

import (
	"playbook/internal/edit"
	"playbook/internal/fsutil"
)

// blockEditor edits the marked block of a text.
type blockEditor struct {
	markers edit.Block
	text    []byte
	slot    *slot
}

func (b *blockEditor) inspect() (inspection, error) {
	body, found, err := b.markers.Get(b.text)
	if !found {
		return b.slot.holding(""), err
	}
	return b.slot.holding(fsutil.Hash([]byte(body))), err
}

func (b *blockEditor) write() (err error) {
	b.text, err = b.markers.Set(b.text, b.slot.want.Text)
	return err
}

func (b *blockEditor) clear() (err error) {
	b.text, err = b.markers.Remove(b.text)
	return err
}

func (b *blockEditor) copyEdit() (fsutil.Node, error) {
	body, _, err := b.markers.Get(b.text)
	return keptText(body + "\n"), err
}

// A block is always ours, so it never has an original of the user's.
func (b *blockEditor) replace() (fsutil.Node, error) { return fsutil.Node{}, b.write() }
func (b *blockEditor) putBack(fsutil.Node) error     { return b.clear() }
func (b *blockEditor) equivalent() bool              { return false }
