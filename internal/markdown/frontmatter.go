package markdown

import (
	"bytes"
	"unicode"

	"playbook/internal/fsutil"
)

// keyCharacters are those of a usual key of a header.
const keyCharacters = "abcdefghijklmnopqrstuvwxyz0123456789_-"

// SplitFrontmatter cuts text at its two lines of dashes. Without both, the body is all of it.
// A byte order mark is dropped.
func SplitFrontmatter(text []byte) (header, body []byte, found bool) {
	text, _ = fsutil.CutBOM(text)
	return cutBetween(text, isDashes, isDashes)
}

// FrontmatterEnd is the offset at which text can be added without breaking the frontmatter: past its last line, or 0.
// It also takes YAML's three dots for the end, as some tools do. The text has no byte order mark.
func FrontmatterEnd(text []byte) int {
	// A stray carriage return is no blank here, since it would join the line break of what is added.
	bare := func(line []byte) string {
		if ended, found := bytes.CutSuffix(line, []byte("\n")); found {
			line = bytes.TrimSuffix(ended, []byte("\r"))
		}
		return string(bytes.TrimRight(line, " \t"))
	}
	opens := func(line []byte) bool { return bare(line) == "---" }
	ends := func(line []byte) bool { return opens(line) || bare(line) == "..." }
	_, body, _ := cutBetween(text, opens, ends)
	return len(text) - len(body)
}

// cutBetween cuts out the lines between a first line that opens a header and the next line that ends it.
func cutBetween(text []byte, opens, ends func(line []byte) bool) (header, body []byte, found bool) {
	start := bytes.IndexByte(text, '\n') + 1
	if !opens(text[:start]) {
		return nil, text, false
	}
	end := start
	for line := range bytes.Lines(text[start:]) {
		if ends(line) {
			return text[start:end], text[end+len(line):], true
		}
		end += len(line)
	}
	return nil, text, false
}

func isDashes(line []byte) bool { return string(bytes.TrimRight(line, blanks)) == "---" }

// HasFrontmatter reports whether text opens with frontmatter, as opposed to prose below a horizontal rule.
func HasFrontmatter(text []byte) bool {
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	if !isDashes(first) {
		return false
	}
	for line := range bytes.Lines(rest) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 || line[0] == '#' {
			continue
		}
		key, _, isPair := bytes.Cut(line, []byte(":"))
		return isPair && len(bytes.Trim(bytes.TrimSpace(key), keyCharacters)) == 0
	}
	return false
}

// MayHaveFrontmatter reports whether even the loosest of parsers could find frontmatter in text.
func MayHaveFrontmatter(text []byte) bool {
	invisible := func(r rune) bool { return unicode.IsSpace(r) || string(r) == fsutil.BOM }
	return bytes.HasPrefix(bytes.TrimLeftFunc(text, invisible), []byte("---"))
}
