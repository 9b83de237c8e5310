package edit

import (
	"slices"
	"strings"
)

// line is a header, a pair, a comment or a blank line. A pair is a key with its value, which may span lines.
// Headers and pairs are statements.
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

// fullKey is a statement's key from the root.
func (l *line) fullKey() Key {
	if l.isHeader() {
		return l.key
	}
	return slices.Concat(l.section.key, l.key)
}

// plainLines cuts up text that holds no statement.
func plainLines(text string) []*line {
	var lines []*line
	for head := range strings.Lines(text) {
		lines = append(lines, &line{head: head})
	}
	return lines
}

// addPair writes key, which starts with the section's, after the last pair of the section that shares its parent.
func (d *tomlDocument) addPair(in *section, key Key, inline string) {
	key = slices.Clone(key[len(in.key):])
	at := in.firstFreeLine()
	indent := ""
	for i, sibling := range slices.Backward(in.lines) {
		if sibling.key != nil && HasPrefix(sibling.key, key.parent()) {
			at = i + 1
			indent = sibling.indent()
			break
		}
	}
	head := indent + dottedKey(key) + " = "
	pair := &line{head: head, value: &node{text: inline}, rest: d.layout.newline, key: key}
	in.lines = slices.Insert(in.lines, at, pair)
	d.index(pair, in)
}

// firstFreeLine is below the comment that opens the file, unless that comment is about the first header.
func (s *section) firstFreeLine() int {
	for i, l := range s.lines {
		if !l.isComment() {
			return i
		}
		if strings.HasPrefix(l.head, asideMark) {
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
	previous := d.sections[at-1]
	previous.lines = joinSections(previous.lines, gone.lines)
	d.sections = slices.Delete(d.sections, at, at+1)
}

// joinSections drops the empty line that set a header apart, unless a comment has taken the header's place.
func joinSections(above, below []*line) []*line {
	startsWithComment := len(below) > 0 && below[0].isComment()
	last := len(above) - 1
	if last >= 0 && above[last].isEmpty() && !startsWithComment {
		above = above[:last]
	} else if last < 0 && len(below) > 0 && below[0].isEmpty() {
		below = below[1:]
	}
	return append(above, below...)
}

// isBare reports whether a section holds no pair and no comment.
// Comments right above the next header are that header's.
func (d *tomlDocument) isBare(s *section) bool {
	lines := s.lines[1:]
	hasNext := s != d.sections[len(d.sections)-1]
	for hasNext && len(lines) > 0 && lines[len(lines)-1].isComment() {
		lines = lines[:len(lines)-1]
	}
	hasText := slices.ContainsFunc(lines, func(l *line) bool { return !isBlank(l.head) })
	return !hasText && TOML.comments(s.lines[0].head) == nil
}

func (d *tomlDocument) text() string {
	var out strings.Builder
	for _, s := range d.sections {
		for _, l := range s.lines {
			out.WriteString(l.String())
		}
	}
	if d.unended {
		return trimEnding(out.String())
	}
	return out.String()
}
