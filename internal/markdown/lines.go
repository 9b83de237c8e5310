package markdown

import (
	"strings"
)

const blanks = " \t\r\n"

// codeIndent is the indentation from which a line is code, and also the distance between tab stops.
const codeIndent = 4

// normalize drops a line's ending and trailing blanks, and spells its tabs as spaces.
func normalize(line string) string { return expandTabs(strings.TrimRight(line, blanks)) }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// expandTabs puts spaces in place of tabs, up to the next tab stop.
func expandTabs(line string) string {
	if !strings.Contains(line, "\t") {
		return line
	}
	var out strings.Builder
	for i, part := range strings.Split(line, "\t") {
		if i > 0 {
			out.WriteString(strings.Repeat(" ", codeIndent-out.Len()%codeIndent))
		}
		out.WriteString(part)
	}
	return out.String()
}

// cutQuote takes the mark of a block quote off a line.
func cutQuote(line string) (rest string, found bool) {
	rest, found = strings.CutPrefix(strings.TrimLeft(line, " "), ">")
	return strings.TrimPrefix(rest, " "), found && indentOf(line) < codeIndent
}

// itemWidth is the column at which the content of a list item starts, or 0 if the line starts no item.
func itemWidth(line string) int {
	const maxDigits = 9
	text := strings.TrimLeft(line, " ")
	afterDigits := strings.TrimLeft(text, "0123456789")
	digits := len(text) - len(afterDigits)
	marks := "-*+"
	if digits > 0 {
		marks = ".)"
	}
	if digits > maxDigits || afterDigits == "" || !strings.Contains(marks, afterDigits[:1]) {
		return 0
	}
	content := afterDigits[1:]
	gap := indentOf(content)
	switch {
	case content == "" || gap > codeIndent:
		gap = 1
	case gap == 0:
		return 0
	}
	return len(line) - len(content) + gap
}

func isHeading(text string) bool {
	const maxLevel = 6
	rest := strings.TrimLeft(text, "#")
	level := len(text) - len(rest)
	endsMark := rest == "" || rest[0] == ' '
	return level > 0 && level <= maxLevel && endsMark
}

// isRule reports whether a line is a horizontal rule.
func isRule(line string) bool {
	text := strings.TrimLeft(line, " ")
	if text == "" || !strings.Contains("-*_", text[:1]) {
		return false
	}
	return strings.Trim(text, text[:1]+" ") == "" && strings.Count(text, text[:1]) >= 3
}
