package edit

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"playbook/internal/fault"
)

// tomlDocument makes each edit twice, to the lines and to their decoded meaning. Bytes requires that the two agree.
type tomlDocument struct {
	bom     string
	source  string // the text as it was read
	layout  layout
	unended bool // the last line has no line ending
	meaning table
	// copied has the tables of meaning that are this document's own, by their dotted key. The rest are lastDecoded's.
	copied   map[string]bool
	sections []*section // nil until findLines
	root     *keyLines  // nil until findLines
	changed  bool
}

type decodedText struct {
	text    string
	meaning table
}

// lastDecoded saves decoding a text twice: an adapter reads a file, and then the planner does.
// Without it, a no-op sync takes 1.1 times as long with 1,000 projects in config.toml, and 1.5 times with 16,000.
var lastDecoded atomic.Pointer[decodedText]

func parseTOML(bom, text string) (*tomlDocument, error) {
	decoded := lastDecoded.Load()
	if decoded == nil || decoded.text != text {
		meaning, err := decodeTOML([]byte(text))
		if err != nil {
			return nil, err
		}
		decoded = &decodedText{text, meaning}
		lastDecoded.Store(decoded)
	}
	return &tomlDocument{
		bom:     bom,
		source:  decoded.text,
		layout:  layout{format: TOML, newline: lineEnding(text), step: "  ", space: " "},
		unended: text != "" && !strings.HasSuffix(text, "\n"),
		meaning: decoded.meaning,
		copied:  map[string]bool{},
	}, nil
}

// resolve returns the value at key, or nil, and how many of its steps exist.
func (d *tomlDocument) resolve(key Key) (value any, depth int, err error) {
	value = d.meaning
	for depth, step := range key {
		parent, ok := value.(table)
		if !ok {
			return nil, depth, d.place(wrongType(key[:depth], tomlKind(value), "a table"), key[:depth])
		}
		value = parent[step]
		if value == nil {
			return nil, depth, nil
		}
	}
	return value, len(key), nil
}

// place gives err the place of the first line that spells key.
func (d *tomlDocument) place(err *fault.Error, key Key) error {
	at, _ := d.lookup(key)
	if lines := at.statements(); len(lines) > 0 {
		return err.AtOffset([]byte(d.source), lines[0].offset+len(lines[0].indent()))
	}
	return err
}

func (d *tomlDocument) Get(key Key) (json.RawMessage, error) {
	value, _, err := d.resolve(key)
	if value == nil || len(key) == 0 && len(d.meaning) == 0 {
		return nil, err
	}
	return Encode(jsonSafe(value)), nil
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
	at, rest := d.lookup(key)
	exists := len(rest) == 0
	switch {
	case at.pair != nil && exists:
		d.replacePair(at.pair, value.inline)
	case at.pair != nil:
		d.setInline(at.pair.value, rest, value.inline)
	case exists && at.section != nil && value.isTable: // The header stays where it is.
		for _, child := range slices.Clone(at.children) {
			d.remove(slices.Concat(key, Key{child.name}), d.keepComments)
		}
		d.addPairs(at.section, value)
	default:
		if exists {
			d.remove(key, d.keepComments)
		}
		// A header for a table that only its sub-tables implied counts as created, so that Prune takes it away.
		addedHeader := d.add(key, value)
		if addedHeader && created == nil {
			created = []Key{slices.Clone(key.parent())}
		}
	}
	d.record(key, value.meaning)
	return created, nil
}

// add writes an absent key, and reports whether that took a header for its parent.
func (d *tomlDocument) add(key Key, value tomlValue) (addedHeader bool) {
	if value.isTable {
		d.addPairs(d.addSection(key), value)
		return false
	}
	if in := d.sectionFor(key.parent()); in != nil {
		d.addPair(in, key, value.inline)
		return false
	}
	d.addPair(d.addSection(key.parent()), key, value.inline)
	return true
}

// sectionFor returns the section in which a table's pairs go, or nil if that needs a new header.
func (d *tomlDocument) sectionFor(key Key) *section {
	at, rest := d.lookup(key)
	if len(rest) > 0 {
		return nil
	}
	if at.section != nil {
		return at.section
	}
	return at.dottedSection(len(key))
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
	d.editable(key.parent())[key.name()] = value
	d.changed = true
}

// editable returns the table at key, ready to be changed. It makes those that are absent.
// Only the tables on the way are copied, since a whole copy of a large file would take as much memory again.
func (d *tomlDocument) editable(key Key) table {
	own := func(at Key, shared table) table {
		if shared == nil {
			return table{}
		}
		if d.copied[dottedKey(at)] {
			return shared
		}
		d.copied[dottedKey(at)] = true
		return maps.Clone(shared)
	}
	d.meaning = own(nil, d.meaning)
	parent := d.meaning
	for i, step := range key {
		child, _ := parent[step].(table)
		child = own(key[:i+1], child)
		parent[step] = child
		parent = child
	}
	return parent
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

// keepComments is what usually stays of a statement that is removed.
func (d *tomlDocument) keepComments(statement *line) []*line {
	return d.commentLines(statement, statement.String())
}

// remove takes away a key that exists, and with it the tables that only it implied.
// Each of its statements gives way to the lines that remains returns.
func (d *tomlDocument) remove(key Key, remains func(*line) []*line) {
	if at, rest := d.lookup(key); len(rest) > 0 {
		d.removeInline(at.pair.value, rest)
	} else {
		d.removeLines(at.statements(), remains)
	}
	d.changed = true
	for {
		parent := d.editable(key.parent())
		delete(parent, key.name())
		at, rest := d.lookup(key.parent())
		at.forget(key.name())
		hasBraces := at.pair != nil && inlineValue(at.pair.value, rest) != nil
		if len(parent) > 0 || at.section != nil || hasBraces {
			return
		}
		key = key.parent()
	}
}

func (d *tomlDocument) Prune(key Key) (bool, error) {
	value, _, err := d.resolve(key)
	if value == nil {
		return err == nil, err
	}
	members, isTable := value.(table)
	if !isTable || len(key) == 0 {
		return isTable && len(members) == 0, nil
	}
	at, rest := d.lookup(key)
	switch {
	case at.pair != nil:
		if len(members) > 0 || !isBlank(inlineValue(at.pair.value, rest).openInline().tail) {
			return false, nil
		}
	case at.section == nil || !d.isBare(at.section):
		return false, nil
	case len(members) > 0: // Only the header goes, since its sub-tables imply it.
		d.removeLines([]*line{at.section.lines[0]}, d.keepComments)
		at.section = nil
		d.changed = true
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
		return []byte(d.bom + d.source), nil
	}
	out := []byte(d.bom + d.text())
	reread, err := Parse(TOML, out)
	if err != nil {
		return nil, unsafeEdit(err)
	}
	if !sameTOML(reread.(*tomlDocument).meaning, d.meaning) {
		return nil, unsafeEdit(errors.New("other keys would change"))
	}
	return out, nil
}
