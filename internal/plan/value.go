package plan

import (
	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
)

// valueEditor edits the value at one key.
type valueEditor struct {
	doc  *document
	slot *slot
}

func (v *valueEditor) inspect() (inspection, error) {
	found, err := v.doc.fingerprintOf(v.slot.Key)
	return v.slot.holding(found), err
}

// fingerprintOf identifies the value at a key, or is "" if there is none.
func (d *document) fingerprintOf(key edit.Key) (string, error) {
	value, err := d.Get(key)
	if value == nil {
		return "", err
	}
	return claim.ValueFingerprint(value), err
}

func (v *valueEditor) write() error {
	created, err := v.doc.Set(v.slot.Key, v.slot.want.Value)
	v.doc.addContainers(created)
	return err
}

func (v *valueEditor) clear() error {
	err := v.doc.Delete(v.slot.Key)
	if err != nil || !v.slot.RemoveEmptyTable {
		return err
	}
	// The table goes even if the user made it or it holds a comment: the harness does not start while it is empty.
	table := v.slot.Key[:len(v.slot.Key)-1]
	rest, err := v.doc.Get(table)
	if err != nil || string(edit.Canonical(rest)) != "{}" {
		return err
	}
	return v.doc.Delete(table)
}

func (v *valueEditor) replace() (fsutil.Node, error) {
	original, err := v.doc.SetAside(v.slot.Key, v.slot.want.Value)
	return keptText(original), err
}

func (v *valueEditor) putBack(original fsutil.Node) error {
	return v.doc.PutBack(v.slot.Key, string(original.Content))
}

func (v *valueEditor) copyEdit() (fsutil.Node, error) {
	found, err := v.doc.Get(v.slot.Key)
	return keptText(string(found)), err
}

func (v *valueEditor) equivalent() bool {
	found, err := v.doc.Get(v.slot.Key)
	return err == nil && v.slot.want.Equivalent(found)
}
