package edit

import (
	"encoding/json"
	"errors"
	"slices"

	"playbook/internal/fault"
)

// tomlDocument makes each edit twice, to the lines and to their decoded meaning. Bytes requires that the two agree.
type tomlDocument struct {
	mark     string // the BOM
	source   string // the text as it was read
	layout   layout
	unended  bool       // the last line has no line ending
	sections []*section // nil, as root is, until divide
	root     *table
	meaning  *scope
	changed  bool
}

// resolve returns the value at key, or nil, and how many of its steps exist.
func (d *tomlDocument) resolve(key Key) (value any, depth int, err error) {
	value = d.meaning
	for depth, step := range key {
		parent, ok := value.(*scope)
		if !ok {
			return nil, depth, d.place(wrongType(key[:depth], tomlKind(value), "a table"), key[:depth])
		}
		if value = parent.get(step); value == nil {
			return nil, depth, nil
		}
	}
	return value, len(key), nil
}

func (d *tomlDocument) place(err *fault.Error, key Key) error {
	at, _ := d.lookup(key)
	if lines := at.statements(); len(lines) > 0 {
		return err.AtOffset([]byte(d.source), lines[0].offset+len(lines[0].indent()))
	}
	return err
}

func (d *tomlDocument) Get(key Key) (json.RawMessage, error) {
	value, _, err := d.resolve(key)
	if value == nil || len(key) == 0 && len(d.meaning.entries) == 0 {
		return nil, err
	}
	return jsonFromTOML(value), nil
}

func (d *tomlDocument) Set(key Key, value json.RawMessage) ([]Key, error) {
	spelled, err := tomlFromJSON(value)
	if err != nil {
		return nil, err
	}
	return d.set(key, spelled)
}

func (d *tomlDocument) set(key Key, value tomlValue) ([]Key, error) {
	if len(key) == 0 {
		return nil, fault.New("the top level of a TOML file cannot be replaced")
	}
	_, depth, err := d.resolve(key)
	if err != nil {
		return nil, err
	}
	created := prefixes(key, depth+1, len(key)-1)
	switch at, rest := d.lookup(key); {
	case len(rest) > 0 && at.pair != nil:
		d.setInline(at.pair.value, rest, value.inline)
	case at.pair != nil:
		d.replacePair(at.pair, value.inline)
	case len(rest) == 0 && at.section != nil && value.isTable:
		for _, child := range slices.Clone(at.children.entries) {
			d.remove(slices.Concat(key, Key{child.name}), d.keepComments)
		}
		d.addPairs(at.section, value)
	default:
		if len(rest) == 0 {
			d.remove(key, d.keepComments)
		}
		// A header for a table that only its sub-tables implied counts as created, so that Prune takes it away.
		if d.add(key, value) && created == nil {
			created = prefixes(key, len(key)-1, len(key)-1)
		}
	}
	d.record(key, value.meaning)
	return created, nil
}

// add writes an absent key, and reports whether that took a header for its parent.
func (d *tomlDocument) add(key Key, value tomlValue) bool {
	if value.isTable {
		d.addPairs(d.addSection(key), value)
		return false
	}
	parent := key[:len(key)-1]
	var in *section
	if at, rest := d.lookup(parent); len(rest) == 0 {
		if in = at.section; in == nil {
			in = at.dottedSection(len(parent))
		}
	}
	needsHeader := in == nil
	if needsHeader {
		in = d.addSection(parent)
	}
	d.addPair(in, key, value.inline)
	return needsHeader
}

func (d *tomlDocument) addPairs(in *section, value tomlValue) {
	for _, pair := range value.pairs {
		d.addPair(in, slices.Concat(in.key, Key{pair.name}), pair.inline)
	}
}

func (d *tomlDocument) replacePair(pair *line, inline string) {
	if comments := d.commentLines(pair, pair.value.String()); comments != nil {
		in := pair.section
		in.lines = slices.Insert(in.lines, slices.Index(in.lines, pair), comments...)
	}
	pair.value = &node{text: inline}
}

// record notes in the meaning that key now has this value.
func (d *tomlDocument) record(key Key, value any) {
	d.editable(key[:len(key)-1]).set(key[len(key)-1], value)
	d.changed = true
}

// editable returns the table at key, ready to be changed. It adds those that are absent.
func (d *tomlDocument) editable(key Key) *scope {
	d.meaning = d.meaning.editable()
	at := d.meaning
	for _, step := range key {
		child, _ := at.get(step).(*scope)
		child = child.editable()
		at.set(step, child)
		at = child
	}
	return at
}

func (d *tomlDocument) Delete(key Key) error {
	value, _, err := d.resolve(key)
	if value == nil {
		return err
	}
	if len(key) == 0 {
		return fault.New("the top level of a TOML file cannot be removed")
	}
	d.remove(key, d.keepComments)
	return nil
}

func (d *tomlDocument) keepComments(statement *line) []*line {
	return d.commentLines(statement, statement.String())
}

// remove takes away a key that exists, and with it the tables that only it implied.
func (d *tomlDocument) remove(key Key, remains func(*line) []*line) {
	if at, rest := d.lookup(key); len(rest) > 0 {
		d.removeInline(at.pair.value, rest)
	} else {
		d.removeLines(at.statements(), remains)
	}
	for d.changed = true; ; key = key[:len(key)-1] {
		parentKey, name := key[:len(key)-1], key[len(key)-1]
		parent := d.editable(parentKey)
		parent.delete(name)
		at, rest := d.lookup(parentKey)
		at.children.delete(name)
		if len(parent.entries) > 0 || at.section != nil || at.pair != nil && inlineValue(at.pair.value, rest) != nil {
			return
		}
	}
}

func (d *tomlDocument) Prune(key Key) (bool, error) {
	value, _, err := d.resolve(key)
	if value == nil {
		return err == nil, err
	}
	members, isTable := value.(*scope)
	if !isTable || len(key) == 0 {
		return isTable && len(members.entries) == 0, nil
	}
	at, rest := d.lookup(key)
	switch {
	case at.pair != nil:
		if len(members.entries) > 0 || !isBlank(inlineValue(at.pair.value, rest).openInline().tail) {
			return false, nil
		}
	case at.section == nil || !d.isBare(at.section):
		return false, nil
	case len(members.entries) > 0: // its sub-tables imply it
		d.removeLines([]*line{at.section.lines[0]}, d.keepComments)
		at.section, d.changed = nil, true
		return false, nil
	}
	d.remove(key, d.keepComments)
	return true, nil
}

func (d *tomlDocument) Elements(key Key) ([]json.RawMessage, error) {
	return nil, noElements(key)
}

func (d *tomlDocument) Append(key Key, _ json.RawMessage) ([]Key, error) {
	return nil, noElements(key)
}

func noElements(key Key) error {
	return fault.New("%s: a TOML array can only be read or set as a whole", dottedKey(key))
}

func (d *tomlDocument) Bytes() ([]byte, error) {
	if !d.changed {
		return []byte(d.mark + d.source), nil
	}
	out := []byte(d.mark + d.text())
	if _, _, err := screenFile(TOML, out); err != nil {
		return nil, unsafeEdit(err)
	}
	decoded, err := decodeTOML(out[len(d.mark):])
	if err != nil {
		return nil, unsafeEdit(err)
	}
	if !sameTOML(decoded, d.meaning) {
		return nil, unsafeEdit(errors.New("other keys would change"))
	}
	return out, nil
}
