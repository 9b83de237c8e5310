package edit

import (
	"slices"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/markdown"
)

// Block is the part of a Markdown file between two marker lines. A block with another ID is foreign text.
type Block struct{ ID string }

// Span is a stretch of a text, as byte offsets.
type Span struct{ Start, End int }

// blockFile is a file and the place of a block in it.
type blockFile struct {
	bom, text  string
	top        int       // where a new block goes
	begin, end *textLine // nil when there is no block
}

func (b Block) beginMarker() marker { return marker{id: b.ID, begin: true} }
func (b Block) endMarker() marker   { return marker{id: b.ID} }

func (b Block) locate(text []byte) (blockFile, error) {
	bom, body, err := splitBOM(text)
	if err != nil {
		return blockFile{}, err
	}
	file := blockFile{bom: bom, text: string(body), top: markdown.FrontmatterEnd(body)}
	// Dashes around a marker are horizontal rules, and not frontmatter.
	if slices.ContainsFunc(splitLines(file.text[:file.top], 0), textLine.isMarker) {
		file.top = 0
	}
	lines, _ := readLines(file.text, file.top)
	for i, line := range lines {
		found, ok := line.marker()
		if !ok || found.id != b.ID {
			continue
		}
		switch {
		case found.begin && file.begin == nil:
			file.begin = &lines[i]
		case found.begin || file.end != nil:
			return file, fault.New("a second %s", found).AtOffset(body, line.start).
				Try("Keep one pair of markers, around playbook's text only.")
		case file.begin == nil:
			return file, fault.New("%s has no %s above it", found, b.beginMarker()).AtOffset(body, line.start).
				Try("Put %s on a line above playbook's text, or delete that text and its markers.", b.beginMarker())
		default:
			file.end = &lines[i]
		}
	}
	if file.begin != nil && file.end == nil {
		return file, fault.New("%s has no %s below it", b.beginMarker(), b.endMarker()).
			AtOffset(body, file.begin.start).
			Try("Put %s on a line below playbook's text, or delete that text and this marker.", b.endMarker())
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
	body = BlockBody(body)
	if body != "" {
		body = strings.ReplaceAll(body, "\n", newline) + newline
	}
	if file.begin != nil {
		return []byte(file.bom + file.text[:file.begin.end] + body + file.text[file.end.start:]), nil
	}
	above := file.text[:file.top]
	below := file.text[file.top:]
	block := b.beginMarker().String() + newline + body + b.endMarker().String()
	switch {
	case below != "":
		block += newline + newline
	case above == "" || strings.HasSuffix(above, "\n"):
		block += newline
	default:
		block = newline + block
	}
	return []byte(file.bom + above + block + below), nil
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
	above := file.text[:file.begin.start]
	below := file.text[file.end.end:]
	if file.text[file.end.end-1] != '\n' { // The file had no final line ending, and gets none.
		above = trimEnding(above)
		above = trimEnding(above) // the empty line below another block
	}
	return []byte(file.bom + above + trimEmptyLine(below)), nil
}

// BlockBody returns what Get returns after Set of body. Marker lines are escaped and an open code fence is closed,
// so that the body cannot end the block or swallow the text below it.
func BlockBody(body string) string {
	lines, closer := readLines(body, 0)
	if closer != "" {
		lines, _ = readLines(strings.TrimRight(body, whitespace)+"\n"+closer, 0)
	}
	for i, line := range lines {
		if line.isMarker() {
			lines[i].text = strings.Replace(line.text, "<", "&lt;", 1)
		}
	}
	return joinLines(lines)
}

// OwnLines lists the lines of a Markdown file that are in no install's block, less a byte order mark.
func OwnLines(text []byte) ([]Span, error) {
	bom, body, err := splitBOM(text)
	if err != nil {
		return nil, err
	}
	lines, _ := readLines(string(body), 0)
	var own []Span
	var inside, justEnded bool
	for _, line := range lines {
		if found, ok := line.marker(); ok {
			// This fails for a marker that has lost its partner.
			if _, err := (Block{found.id}).locate(text); err != nil {
				return nil, err
			}
			inside = found.begin
			justEnded = !found.begin
			continue
		}
		addedBySet := justEnded && strings.TrimSpace(line.text) == ""
		if !inside && !addedBySet {
			own = append(own, Span{len(bom) + line.start, len(bom) + line.end})
		}
		justEnded = false
	}
	return own, nil
}
