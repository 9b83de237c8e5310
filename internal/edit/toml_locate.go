package edit

import (
	"slices"
	"strings"

	"playbook/internal/fsutil"
)

// keyLines says which lines spell a key. The tree goes no deeper than a value or an array of tables.
type keyLines struct {
	name     string
	children []*keyLines // in the order of the file
	byName   map[string]*keyLines
	section  *section // of its own header
	pair     *line
	repeats  []*line // all the lines of an array of tables
}

// child returns the entry of that name, which it adds if need be.
func (k *keyLines) child(name string) *keyLines {
	if k.byName == nil {
		k.byName = map[string]*keyLines{}
	}
	if k.byName[name] == nil {
		k.byName[name] = &keyLines{name: name}
		k.children = append(k.children, k.byName[name])
	}
	return k.byName[name]
}

func (k *keyLines) forget(name string) {
	gone := k.byName[name]
	delete(k.byName, name)
	k.children = slices.DeleteFunc(k.children, func(child *keyLines) bool { return child == gone })
}

// index enters a statement of a section into the tree.
func (d *tomlDocument) index(statement *line, in *section) {
	statement.section = in
	at := d.root
	for _, step := range statement.fullKey() {
		if at.repeats != nil {
			break
		}
		at = at.child(step)
	}
	switch {
	case at.repeats != nil || in.repeated:
		at.repeats = append(at.repeats, statement)
	case statement.isHeader():
		at.section = in
	default:
		at.pair = statement
	}
}

// lookup follows key as far as lines spell it, and returns the steps that are left.
func (d *tomlDocument) lookup(key Key) (*keyLines, Key) {
	d.findLines()
	at := d.root
	for len(key) > 0 && at.byName[key[0]] != nil {
		at = at.byName[key[0]]
		key = key[1:]
	}
	return at, key
}

// statements returns the headers and pairs of a key and of all that is below it.
func (k *keyLines) statements() []*line {
	found := slices.Clone(k.repeats)
	if k.pair != nil {
		found = append(found, k.pair)
	}
	if k.section != nil {
		found = append(found, k.section.lines[0])
	}
	for _, child := range k.children {
		found = append(found, child.statements()...)
	}
	return found
}

// dottedSection returns the section whose dotted keys define the table at this depth, if any do.
func (k *keyLines) dottedSection(depth int) *section {
	if k.pair != nil && len(k.pair.section.key) < depth {
		return k.pair.section
	}
	for _, child := range k.children {
		if child.section != nil {
			continue
		}
		if found := child.dottedSection(depth); found != nil {
			return found
		}
	}
	return nil
}

// TOMLLine finds the line that sets key or, failing that, the longest part of it. It is 0 if there is none.
// Keys name no index, so an array of tables is searched as a whole.
func TOMLLine(text []byte, key Key) int {
	text, _ = fsutil.CutBOM(text)
	doc, err := parseTOML("", string(text))
	if err != nil {
		return 0
	}
	doc.findLines()
	var best *line
	mostSteps := 0
	for _, section := range doc.sections {
		for _, statement := range section.lines {
			if statement.key == nil {
				continue
			}
			full := statement.fullKey()
			steps := min(len(full), len(key))
			if steps > mostSteps && slices.Equal(full[:steps], key[:steps]) {
				best = statement
				mostSteps = steps
			}
		}
	}
	if best == nil {
		return 0
	}
	return strings.Count(doc.source[:best.offset], "\n") + 1
}
