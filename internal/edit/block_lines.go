package edit

import (
	"slices"
	"strings"

	"playbook/internal/markdown"
)

// textLine is a line of Markdown.
type textLine struct {
	text       string // without trailing blanks
	start, end int    // end is past the line ending
	fenced     bool   // inside a closed code fence, where a marker is only an example
}

// readLines is splitLines that also notes the fences. closer would close the first one that stays open.
func readLines(text string, from int) (lines []textLine, closer string) {
	lines = splitLines(text, from)
	fenced, closer := markdown.InClosedFences(slices.Collect(strings.Lines(text[from:])))
	for i := range lines {
		lines[i].fenced = fenced[i]
	}
	return lines, closer
}

func splitLines(text string, from int) (lines []textLine) {
	for raw := range strings.Lines(text[from:]) {
		lines = append(lines, textLine{text: strings.TrimRight(raw, whitespace), start: from, end: from + len(raw)})
		from += len(raw)
	}
	return lines
}

func joinLines(lines []textLine) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(line.text)
		out.WriteByte('\n')
	}
	return strings.Trim(out.String(), "\n")
}

// marker is the comment that begins or ends a block.
type marker struct {
	id    string
	begin bool
}

func (m marker) String() string {
	words := "playbook:end"
	if m.begin {
		words = "playbook:begin"
	}
	if m.id != "" {
		words += " " + m.id
	}
	return "<!-- " + words + " -->"
}

// marker reads the line as a marker, whatever its spacing and letter case.
func (l textLine) marker() (marker, bool) {
	inner, opened := strings.CutPrefix(strings.TrimLeft(l.text, " \t"), "<!--")
	inner, closed := strings.CutSuffix(inner, "-->")
	if l.fenced || !opened || !closed {
		return marker{}, false
	}
	word, id, _ := strings.Cut(strings.TrimSpace(inner), " ")
	begin := strings.EqualFold(word, "playbook:begin")
	return marker{strings.TrimSpace(id), begin}, begin || strings.EqualFold(word, "playbook:end")
}

func (l textLine) isMarker() bool {
	_, ok := l.marker()
	return ok
}
