package edit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"playbook/internal/fault"
)

// jsonDocument edits a tree of spellings, which is opened only along the keys that are asked for.
type jsonDocument struct {
	bom     string
	source  string // the text as it was read
	layout  layout
	root    *item  // nil in a blank file
	trail   string // the gap after the root
	changed bool
}

// spot is how far a key leads.
type spot struct {
	*item          // the last value on the way that exists; nil in a blank file
	parent  *list  // holds item; nil for the root
	layout  layout // of item
	missing Key    // the steps that are left
}

func (s spot) found() bool { return s.item != nil && len(s.missing) == 0 }

func (d *jsonDocument) find(key Key) (spot, error) {
	at := spot{item: d.root, layout: d.layout, missing: key}
	for at.item != nil && len(at.missing) > 0 {
		child, err := d.child(&at.value, key[:len(key)-len(at.missing)], at.missing[0])
		if child == nil {
			return at, err
		}
		at = spot{item: child, parent: at.value.list, layout: at.layout.after(child.before), missing: at.missing[1:]}
	}
	return at, nil
}

// child returns nil for a step that is absent. path leads to parent.
func (d *jsonDocument) child(parent *node, path Key, step string) (*item, error) {
	if index, err := strconv.Atoi(step); err == nil && index >= 0 && parent.isArray() {
		if items := parent.open().items; index < len(items) {
			return items[index], nil
		}
		return nil, nil
	}
	if !parent.isObject() {
		return nil, d.place(wrongType(path, parent.kind(), "an object"), parent)
	}
	switch matches := parent.open().named[step]; len(matches) {
	case 0:
		return nil, nil
	case 1:
		return matches[0], nil
	default:
		second := matches[1]
		err := duplicateKey(slices.Concat(path, Key{step}))
		return nil, d.placeAt(err, second.value.offset-len(second.head), second.head)
	}
}

func (d *jsonDocument) place(err *fault.Error, value *node) error {
	return d.placeAt(err, value.offset, value.text)
}

// placeAt gives err the place of text, unless an edit wrote that text and the file does not have it yet.
func (d *jsonDocument) placeAt(err *fault.Error, offset int, text string) error {
	if offset <= len(d.source) && strings.HasPrefix(d.source[offset:], text) {
		return err.AtOffset([]byte(d.source[:offset]), offset)
	}
	return err
}

func (d *jsonDocument) Get(key Key) (json.RawMessage, error) {
	at, err := d.find(key)
	if err != nil || !at.found() {
		return nil, err
	}
	return at.value.meaning()
}

func (d *jsonDocument) Set(key Key, value json.RawMessage) ([]Key, error) {
	at, err := d.find(key)
	if err != nil {
		return nil, err
	}
	if !at.found() {
		return d.create(key, at, value)
	}
	spelled, err := at.layout.render(value)
	if err != nil {
		return nil, err
	}
	at.replace(spelled, at.layout)
	d.changed = true
	return nil, nil
}

// create adds the steps of key that are missing, and returns the containers among them.
func (d *jsonDocument) create(key Key, at spot, value json.RawMessage) ([]Key, error) {
	if at.item == nil {
		root, err := d.layout.render(nest(key, value))
		if err != nil {
			return nil, err
		}
		d.root = &item{value: root}
		d.trail = d.layout.newline + d.trail
		d.changed = true
		return prefixes(key, 0, len(key)-1), nil
	}
	depth := len(key) - len(at.missing)
	name := at.missing[0]
	added := &item{key: Key{name}, head: string(hujson.String(name)) + ":" + d.layout.space}
	if at.value.isArray() {
		if name != strconv.Itoa(len(at.value.list.items)) {
			return nil, d.place(fault.New("%s has no element %s", dottedKey(key[:depth]), name), &at.value)
		}
		added = &item{}
	}
	if err := d.add(at, added, nest(at.missing[1:], value)); err != nil {
		return nil, err
	}
	return prefixes(key, depth+1, len(key)-1), nil
}

// nest wraps value in one object for each step of key.
func nest(key Key, value json.RawMessage) json.RawMessage {
	for _, step := range slices.Backward(key) {
		value = fmt.Appendf(nil, "{%s:%s}", []byte(hujson.String(step)), value)
	}
	return value
}

func (d *jsonDocument) add(to spot, added *item, value json.RawMessage) error {
	container := to.value.open()
	spelled, err := to.layout.after(container.nextLead(to.layout)).render(value)
	if err != nil {
		return err
	}
	added.value = spelled
	container.add(added, to.layout)
	d.changed = true
	return nil
}

func (d *jsonDocument) Delete(key Key) error {
	at, err := d.find(key)
	if err == nil && at.found() {
		d.remove(at)
	}
	return err
}

func (d *jsonDocument) remove(at spot) {
	d.changed = true
	if at.parent != nil {
		at.parent.remove(at.item, at.layout)
		return
	}
	at.keepComments(at.value.String(), at.layout)
	d.root = nil
	d.trail = at.before + trimEmptyLine(d.trail)
}

func (d *jsonDocument) SetAside(key Key, value json.RawMessage) (string, error) {
	at, err := d.find(key)
	if err != nil {
		return "", err
	}
	if !at.found() {
		return "", nothingToSetAside(key)
	}
	spelled, err := at.layout.render(value)
	if err != nil {
		return "", err
	}
	original := at.value.String()
	at.value = spelled
	d.changed = true
	return original, nil
}

func (d *jsonDocument) PutBack(key Key, original string) error {
	if err := d.layout.format.screen(original); err != nil {
		return err
	}
	value, err := parseValue(original, []byte(original))
	if err != nil {
		return err
	}
	// A stand-in makes room, in case the key has gone.
	if _, err := d.Set(key, json.RawMessage("null")); err != nil {
		return err
	}
	at, err := d.find(key)
	if err == nil {
		at.value = value
	}
	return err
}

// array finds the array at key, if there is one.
func (d *jsonDocument) array(key Key) (spot, error) {
	at, err := d.find(key)
	if err == nil && at.found() && !at.value.isArray() {
		err = d.place(wrongType(key, at.value.kind(), "an array"), &at.value)
	}
	return at, err
}

func (d *jsonDocument) Elements(key Key) ([]json.RawMessage, error) {
	at, err := d.array(key)
	if err != nil || !at.found() {
		return nil, err
	}
	items := at.value.open().items
	elements := make([]json.RawMessage, len(items))
	for i, it := range items {
		elements[i], err = it.value.meaning()
		if err != nil {
			return nil, err
		}
	}
	return elements, nil
}

func (d *jsonDocument) Append(key Key, value json.RawMessage) ([]Key, error) {
	at, err := d.array(key)
	if err != nil {
		return nil, err
	}
	if at.found() {
		return nil, d.add(at, &item{}, value)
	}
	created, err := d.create(key, at, fmt.Appendf(nil, "[%s]", value))
	if err != nil {
		return nil, err
	}
	return append(created, slices.Clone(key)), nil
}

func (d *jsonDocument) Prune(key Key) (bool, error) {
	at, err := d.find(key)
	if err != nil || !at.found() {
		return err == nil, err
	}
	if !at.value.isContainer() {
		return false, nil
	}
	if container := at.value.open(); len(container.items) > 0 || !isBlank(container.tail) {
		return false, nil
	}
	d.remove(at)
	return true, nil
}

func (d *jsonDocument) Bytes() ([]byte, error) {
	if !d.changed {
		return []byte(d.bom + d.source), nil
	}
	var text bytes.Buffer
	text.Grow(len(d.source) + len(d.source)/8)
	text.WriteString(d.bom)
	if d.root != nil {
		text.WriteString(d.root.before)
		d.root.value.write(&text)
	}
	text.WriteString(d.trail)
	out := text.Bytes()
	if _, err := Parse(d.layout.format, out); err != nil {
		return nil, unsafeEdit(err)
	}
	return out, nil
}
