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
// A gap is the blanks and comments between two tokens.
type list struct {
	items         []*item
	trailingComma bool
	tail          string             // the gap before the closing bracket
	named         map[string][]*item // JSON objects only
}

type item struct {
	before string // gap
	key    Key    // none in an array; several steps for a dotted TOML key
	head   string // from the key up to the value
	value  node
	after  string // the gap before the comma
}

// layout is how text is written at one place in a file.
type layout struct {
	format    Format
	newline   string
	step      string // one level of indentation
	space     string // after a colon, and after a comma within a line
	indent    string // of the line that the value starts on
	multiline bool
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

// splitGap divides a gap into what belongs to the text before it, and the blanks that lead to the next token.
func splitGap(gap string) (kept, lead string) {
	at := len(strings.TrimRight(gap, whitespace))
	if end := strings.IndexByte(gap[at:], '\n'); end >= 0 {
		// Every carriage return goes with the break, or one that was kept would join the next break that is written.
		at = len(strings.TrimRight(gap[:at+end], "\r"))
	}
	return gap[:at], gap[at:]
}

// after returns the layout of an item that follows gap.
func (l layout) after(gap string) layout {
	_, lead := splitGap(gap)
	if l.multiline = hasBreak(lead); l.multiline {
		l.indent = lastLine(lead)
	}
	return l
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
	it.before, l.tail = kept+lead, closing
	l.items = append(l.items, it)
	if l.named != nil {
		l.named[it.key[0]] = []*item{it}
	}
}

// remove is the inverse of add. Comments around and inside the item stay.
func (l *list) remove(it *item, at layout) {
	it.rescueComments(it.head+it.value.String(), at)
	index := slices.Index(l.items, it)
	l.items = slices.Delete(l.items, index, index+1)
	if l.named != nil {
		delete(l.named, it.key[0])
	}
	next := &l.tail
	if index < len(l.items) {
		next = &l.items[index].before
	}
	kept, lead := splitGap(it.before)
	following := *next
	if !isBlank(it.after) {
		following = it.after + following
	}
	restOfLine, _, broken := strings.Cut(following, "\n")
	switch inComment := at.format.endsInLineComment(kept); {
	case !isBlank(restOfLine):
		*next = it.before + strings.TrimLeft(following, " \t")
	case !broken && (inComment || index == 0 && len(l.items) > 0):
		*next = it.before
	case inComment:
		*next = kept + strings.TrimLeft(following, " \t")
	case len(l.items) == 0 && hasBreak(lead) && isBlank(kept+following) && broken:
		// Only the break that add wrote goes: a lone carriage return before it is the user's.
		closing, exact := strings.CutSuffix(strings.TrimSuffix(following, lastLine(following)), at.newline)
		if !exact {
			closing = trimEnding(closing)
		}
		*next = kept + closing
	default:
		*next = kept + following
	}
	if len(l.items) == 0 {
		l.trailingComma = false
	}
}

// replace changes the value and keeps the comments that were inside it.
func (it *item) replace(value node, at layout) {
	it.rescueComments(it.value.String(), at)
	it.value = value
}

// rescueComments copies the comments in text to lines of their own above the item.
func (it *item) rescueComments(text string, at layout) {
	if comments := at.format.comments(text); comments != nil {
		lead := at.newline + at.after(it.before).indent
		it.before += strings.Join(comments, lead) + lead
	}
}
