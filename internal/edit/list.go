package edit

import (
	"bytes"
	"slices"
	"strings"
)

// node is a value as it is spelled. A container stays one piece of text until a key leads into it.
type node struct {
	text   string
	list   *list // replaces text once the container is opened
	offset int   // JSON only: where text starts in what was parsed
}

// list is what stands between the brackets of a JSON object, a JSON array or a TOML inline table.
type list struct {
	items         []*item
	trailingComma bool
	tail          string             // the gap before the closing bracket
	named         map[string][]*item // JSON objects only; a duplicate key has several items
}

// item is a member of an object or inline table, or an element of an array.
type item struct {
	before string // gap
	key    Key    // none in an array; several steps for a dotted TOML key
	head   string // from the key up to the value
	value  node
	after  string // the gap before the comma
}

func (n *node) String() string {
	if n.list == nil {
		return n.text
	}
	var out bytes.Buffer
	n.write(&out)
	return out.String()
}

func (n *node) write(out *bytes.Buffer) {
	if n.list == nil {
		out.WriteString(n.text)
		return
	}
	out.WriteByte(n.text[0])
	for i, it := range n.list.items {
		out.WriteString(it.before)
		out.WriteString(it.head)
		it.value.write(out)
		out.WriteString(it.after)
		if i < len(n.list.items)-1 || n.list.trailingComma {
			out.WriteByte(',')
		}
	}
	out.WriteString(n.list.tail)
	out.WriteByte(n.text[len(n.text)-1])
}

// nextLead returns the blanks to put before a new last item.
func (l *list) nextLead(at layout) string {
	kept, closing := splitGap(l.tail)
	ownLine := at.newline + at.indent + at.step
	if len(l.items) == 0 {
		if at.multiline || hasBreak(closing) {
			return ownLine
		}
		return closing
	}
	_, lead := splitGap(l.items[len(l.items)-1].before)
	switch {
	case hasBreak(lead):
		return at.newline + lastLine(lead)
	case hasBreak(closing) && kept != "":
		return ownLine
	case len(l.items) == 1:
		return at.space
	}
	return lead
}

// add makes it the last item. The comments at the end of the list stay with the item that they followed.
func (l *list) add(it *item, at layout) {
	lead := l.nextLead(at)
	kept, closing := splitGap(l.tail)
	if len(l.items) == 0 && hasBreak(lead) && isBlank(kept) {
		// Added even after a line break, or remove could not tell "{}" from "{\n}".
		closing += at.newline + at.indent
	}
	it.before = kept + lead
	l.tail = closing
	l.push(it)
}

func (l *list) push(it *item) {
	l.items = append(l.items, it)
	if l.named != nil {
		l.named[it.key[0]] = append(l.named[it.key[0]], it)
	}
}

// takeComma reads the comma, if there is one, after the last item's value, which ends at end.
// It returns where the next gap starts. text lacks the closing bracket.
func (l *list) takeComma(format Format, text string, end int) int {
	comma := format.skipGap(text, end)
	l.trailingComma = comma < len(text)
	if !l.trailingComma {
		return end
	}
	l.items[len(l.items)-1].after = text[end:comma]
	return comma + 1
}

// remove is the inverse of add. Comments around and inside the item stay.
func (l *list) remove(it *item, at layout) {
	it.keepComments(it.head+it.value.String(), at)
	index := slices.Index(l.items, it)
	l.items = slices.Delete(l.items, index, index+1)
	if l.named != nil {
		delete(l.named, it.key[0])
	}
	if len(l.items) == 0 {
		l.trailingComma = false
	}
	nextGap := &l.tail
	if index < len(l.items) {
		nextGap = &l.items[index].before
	}
	if !isBlank(it.after) {
		*nextGap = it.after + *nextGap
	}
	*nextGap = l.joinGaps(it.before, *nextGap, index == 0, at)
}

// joinGaps makes one gap of the two that stood before and after an item that has been removed.
func (l *list) joinGaps(before, after string, wasFirst bool, at layout) string {
	kept, lead := splitGap(before)
	restOfLine, _, lineEnds := strings.Cut(after, "\n")
	inComment := at.format.endsInLineComment(kept)
	nextIsFirst := wasFirst && len(l.items) > 0
	wasOnlyLine := len(l.items) == 0 && hasBreak(lead) && lineEnds
	switch {
	case !isBlank(restOfLine): // A comment beside the item takes its place.
		return before + strings.TrimLeft(after, " \t")
	case !lineEnds && (inComment || nextIsFirst): // So does what followed on its line.
		return before
	case inComment:
		return kept + strings.TrimLeft(after, " \t")
	case wasOnlyLine && isBlank(kept+after):
		// Only the break that add wrote goes: a lone carriage return before it is the user's.
		closing, exact := strings.CutSuffix(strings.TrimSuffix(after, lastLine(after)), at.newline)
		if !exact {
			closing = trimEnding(closing)
		}
		return kept + closing
	}
	return kept + after
}

// replace changes the value and keeps the comments that were inside it.
func (it *item) replace(value node, at layout) {
	it.keepComments(it.value.String(), at)
	it.value = value
}

// keepComments copies the comments in text to lines of their own above the item.
func (it *item) keepComments(text string, at layout) {
	if comments := at.format.comments(text); comments != nil {
		lead := at.newline + at.after(it.before).indent
		it.before += strings.Join(comments, lead) + lead
	}
}
