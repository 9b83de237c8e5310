package edit

import (
	"strings"

	"playbook/internal/fault"
)

// Block is the part of a Markdown file between two marker lines. A block with another ID is foreign text.
type Block struct{ ID string }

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

// markerOf reads a line without trailing blanks, whatever its spacing and letter case.
func markerOf(line string) (marker, bool) {
	inner, opened := strings.CutPrefix(strings.TrimLeft(line, " \t"), "<!--")
	inner, closed := strings.CutSuffix(inner, "-->")
	if !opened || !closed {
		return marker{}, false
	}
	word, id, _ := strings.Cut(strings.TrimSpace(inner), " ")
	begin := strings.EqualFold(word, "playbook:begin")
	return marker{strings.TrimSpace(id), begin}, begin || strings.EqualFold(word, "playbook:end")
}

// blockFile is a file and the place of a block in it.
type blockFile struct {
	mark, text string
	top        int       // where a new block goes
	begin, end *textLine // nil when there is no block
}

func (b Block) locate(text []byte) (blockFile, error) {
	mark, body, err := splitBOM(text)
	if err != nil {
		return blockFile{}, err
	}
	file := blockFile{mark: mark, text: string(body)}
	file.top = frontmatterEnd(file.text)
	lines := splitLines(file.text, file.top)
	markQuoted(lines)
	begin, end := marker{b.ID, true}, marker{b.ID, false}
	for i := range lines {
		found, ok := markerOf(lines[i].text)
		switch {
		case !ok || lines[i].quoted || found.id != b.ID:
		case found.begin && file.begin == nil:
			file.begin = &lines[i]
		case found.begin || file.end != nil:
			return file, fault.New("a second %s", found).AtOffset(body, lines[i].start).
				Try("Keep one pair of markers, around playbook's text only.")
		case file.begin == nil:
			return file, fault.New("%s has no %s above it", end, begin).AtOffset(body, lines[i].start).
				Try("Put %s on a line above playbook's text, or delete that text and its markers.", begin)
		default:
			file.end = &lines[i]
		}
	}
	if file.begin != nil && file.end == nil {
		return file, fault.New("%s has no %s below it", begin, end).AtOffset(body, file.begin.start).
			Try("Put %s on a line below playbook's text, or delete that text and this marker.", end)
	}
	return file, nil
}

// Get returns the body, with LF endings and without blank lines around it or blanks at the ends of lines.
func (b Block) Get(text []byte) (body string, found bool, err error) {
	file, err := b.locate(text)
	if err != nil || file.begin == nil {
		return "", false, err
	}
	return joinLines(splitLines(file.text[:file.end.start], file.begin.end)), true, nil
}

// Set replaces the body. A new block goes at the top, below any frontmatter, where no open code fence can hide it.
func (b Block) Set(text []byte, body string) ([]byte, error) {
	file, err := b.locate(text)
	if err != nil {
		return nil, err
	}
	newline := lineEnding(file.text)
	if body = BlockBody(body); body != "" {
		body = strings.ReplaceAll(body, "\n", newline) + newline
	}
	if file.begin != nil {
		return []byte(file.mark + file.text[:file.begin.end] + body + file.text[file.end.start:]), nil
	}
	above, below := file.text[:file.top], file.text[file.top:]
	block := marker{b.ID, true}.String() + newline + body + marker{b.ID, false}.String()
	switch {
	case below != "":
		block += newline + newline
	case above == "" || strings.HasSuffix(above, "\n"):
		block += newline
	default:
		block = newline + block
	}
	return []byte(file.mark + above + block + below), nil
}

// Remove is the inverse of the first Set. A file without the block comes back as it is.
func (b Block) Remove(text []byte) ([]byte, error) {
	file, err := b.locate(text)
	if err != nil {
		return nil, err
	}
	if file.begin == nil {
		return text, nil
	}
	above, below := file.text[:file.begin.start], file.text[file.end.end:]
	if file.text[file.end.end-1] != '\n' {
		above = trimEnding(above)
		above = trimEnding(above) // the empty line below another block
	}
	return []byte(file.mark + above + trimEmptyLine(below)), nil
}

// BlockBody returns what Get returns after Set of body. Marker lines are escaped and an open code fence is closed,
// so that the body cannot end the block or swallow the text below it.
func BlockBody(body string) string {
	lines := splitLines(body, 0)
	if open := markQuoted(lines); open.run != "" {
		lines = append(splitLines(strings.TrimRight(body, whitespace), 0), textLine{text: strings.Repeat(" ", open.column) + open.run})
		markQuoted(lines)
	}
	for i, line := range lines {
		if _, isMarker := markerOf(line.text); isMarker && !line.quoted {
			lines[i].text = strings.Replace(line.text, "<", "&lt;", 1)
		}
	}
	return joinLines(lines)
}

func joinLines(lines []textLine) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(line.text)
		out.WriteByte('\n')
	}
	return strings.Trim(out.String(), "\n")
}
