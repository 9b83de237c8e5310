package edit

import (
	"slices"
	"strings"
)

// line is a header, a key with its value (which may span lines), a comment or a blank line.
type line struct {
	head    string // up to the value; all of a line that has none
	value   *node
	rest    string // after the value, with the line ending
	key     Key    // as written; nil for a comment or a blank line
	section *section
	offset  int // in the text as it was read
}

// section is a header, which is its first line, and the lines up to the next. The first section has no header.
type section struct {
	key      Key
	repeated bool // [[key]]
	lines    []*line
}

// table says which lines spell a key. It goes no deeper than a value or an array of tables.
type table struct {
	children names[*table]
	section  *section // of its own header
	pair     *line
	repeats  []*line // all the lines of an array of tables
}

func (l *line) String() string {
	if l.value == nil {
		return l.head
	}
	return l.head + l.value.String() + l.rest
}

func (l *line) isEmpty() bool   { return l.head == "\n" || l.head == "\r\n" }
func (l *line) isComment() bool { return l.key == nil && !isBlank(l.head) }
func (l *line) isHeader() bool  { return l.key != nil && l.value == nil }

func (l *line) indent() string { return l.head[:len(l.head)-len(strings.TrimLeft(l.head, " \t"))] }

func plainLines(text string) []*line {
	var lines []*line
	for head := range strings.Lines(text) {
		lines = append(lines, &line{head: head})
	}
	return lines
}

func (d *tomlDocument) index(statement *line, in *section) {
	statement.section = in
	path := in.key
	if statement.value != nil {
		path = slices.Concat(in.key, statement.key)
	}
	at := d.root
	for _, step := range path {
		if at.repeats != nil {
			break
		}
		child := at.children.get(step)
		if child == nil {
			child = &table{}
			at.children.add(step, child)
		}
		at = child
	}
	switch {
	case at.repeats != nil || in.repeated:
		at.repeats = append(at.repeats, statement)
	case statement.value != nil:
		at.pair = statement
	default:
		at.section = in
	}
}

// lookup follows key as far as lines spell it, and returns the steps that are left.
func (d *tomlDocument) lookup(key Key) (*table, Key) {
	d.divide()
	at := d.root
	for len(key) > 0 && at.children.get(key[0]) != nil {
		at, key = at.children.get(key[0]), key[1:]
	}
	return at, key
}

// statements returns the headers and pairs of a table and of all that is in it.
func (t *table) statements() []*line {
	found := slices.Clone(t.repeats)
	if t.pair != nil {
		found = append(found, t.pair)
	}
	if t.section != nil {
		found = append(found, t.section.lines[0])
	}
	for _, child := range t.children.entries {
		found = append(found, child.value.statements()...)
	}
	return found
}

// dottedSection returns the section whose dotted keys define the table at this depth, if any do.
func (t *table) dottedSection(depth int) *section {
	if t.pair != nil && len(t.pair.section.key) < depth {
		return t.pair.section
	}
	for _, child := range t.children.entries {
		if child.value.section == nil {
			if found := child.value.dottedSection(depth); found != nil {
				return found
			}
		}
	}
	return nil
}

// addPair writes key, which starts with the section's, after the last pair of the section that shares its parent.
func (d *tomlDocument) addPair(in *section, key Key, inline string) {
	key = slices.Clone(key[len(in.key):])
	at, indent := in.firstFreeLine(), ""
	for i, sibling := range slices.Backward(in.lines) {
		if sibling.key != nil && HasPrefix(sibling.key, key[:len(key)-1]) {
			at, indent = i+1, sibling.indent()
			break
		}
	}
	pair := &line{head: indent + dottedKey(key) + " = ", value: &node{text: inline}, rest: d.layout.newline, key: key}
	in.lines = slices.Insert(in.lines, at, pair)
	d.index(pair, in)
}

// firstFreeLine is below the comment that opens the file, unless that comment is about the first header.
func (s *section) firstFreeLine() int {
	for i, l := range s.lines {
		if !l.isComment() {
			return i
		}
		if strings.HasPrefix(l.head, displacedMark) {
			break
		}
	}
	if len(s.lines) > 0 && strings.HasPrefix(s.lines[0].head, "#:schema") {
		return 1
	}
	return 0
}

// addSection writes a header at the end of the file, after an empty line.
func (d *tomlDocument) addSection(key Key) *section {
	if last := d.sections[len(d.sections)-1]; len(last.lines) > 0 {
		last.lines = append(last.lines, &line{head: d.layout.newline})
	}
	added := &section{key: slices.Clone(key)}
	added.lines = []*line{{head: "[" + dottedKey(key) + "]" + d.layout.newline, key: added.key}}
	d.sections = append(d.sections, added)
	d.index(added.lines[0], added)
	return added
}

// commentLines returns the comments in text, each on its own line.
func (d *tomlDocument) commentLines(statement *line, text string) []*line {
	var lines []*line
	for _, comment := range TOML.comments(text) {
		lines = append(lines, &line{head: statement.indent() + comment + d.layout.newline})
	}
	return lines
}

// removeLines takes statements out of the file, and leaves what remains returns in the place of each.
func (d *tomlDocument) removeLines(statements []*line, remains func(*line) []*line) {
	var headless []*section
	for _, statement := range statements {
		in := statement.section
		at := slices.Index(in.lines, statement)
		in.lines = slices.Replace(in.lines, at, at+1, remains(statement)...)
		if statement.isHeader() {
			headless = append(headless, in)
		}
	}
	for _, in := range headless {
		d.dissolve(in)
	}
}

// dissolve is the inverse of addSection. The section before takes the comments and blank lines that are left.
func (d *tomlDocument) dissolve(gone *section) {
	at := slices.Index(d.sections, gone)
	previous, left := d.sections[at-1], gone.lines
	switch last := len(previous.lines) - 1; {
	case len(left) > 0 && left[0].isComment():
	case last >= 0 && previous.lines[last].isEmpty():
		previous.lines = previous.lines[:last]
	case last < 0 && len(left) > 0 && left[0].isEmpty():
		left = left[1:]
	}
	previous.lines = append(previous.lines, left...)
	d.sections = slices.Delete(d.sections, at, at+1)
}

// isBare reports whether a section holds no pair and no comment. Comments right above the next header are that header's.
func (d *tomlDocument) isBare(s *section) bool {
	lines := s.lines[1:]
	for s != d.sections[len(d.sections)-1] && len(lines) > 0 && lines[len(lines)-1].isComment() {
		lines = lines[:len(lines)-1]
	}
	return TOML.comments(s.lines[0].head) == nil && !slices.ContainsFunc(lines, func(l *line) bool { return !isBlank(l.head) })
}

func (d *tomlDocument) text() string {
	var out strings.Builder
	out.Grow(len(d.source) + len(d.source)/8)
	for _, s := range d.sections {
		for _, l := range s.lines {
			out.WriteString(l.head)
			if l.value != nil {
				out.WriteString(l.value.String())
				out.WriteString(l.rest)
			}
		}
	}
	if d.unended {
		return trimEnding(out.String())
	}
	return out.String()
}
