package markdown

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const commentEnd = "-->"

// blockTags start an HTML block whatever follows them on their line.
const blockTags = " address article aside base basefont blockquote body caption center col colgroup dd details dialog dir" +
	" div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header hr html iframe" +
	" legend li link main menu menuitem nav noframes ol optgroup option p param search section summary table tbody td" +
	" tfoot th thead title tr track ul "

var loneTag = sync.OnceValue(func() *regexp.Regexp {
	const name = `[A-Za-z][\w-]*`
	const attribute = ` +[A-Za-z_:][\w.:-]*( *= *("[^"]*"|'[^']*'|[^\s"'=<>]+))?`
	return regexp.MustCompile(`^(<` + name + `(` + attribute + `)* */?>|</` + name + ` *>)$`)
})

// htmlStart reports whether a line starts an HTML block, and gives the text that ends it, if a blank line does not.
func htmlStart(text string, inParagraph bool) (end string, found bool) {
	rest, isTag := strings.CutPrefix(text, "<")
	switch {
	case !isTag:
		return "", false
	case strings.HasPrefix(rest, "!--"):
		return commentEnd, true
	case strings.HasPrefix(rest, "?"):
		return "?>", true
	}
	name := strings.ToLower(strings.TrimPrefix(rest, "/"))
	if at := strings.IndexAny(name, " />"); at >= 0 {
		name = name[:at]
	}
	if !strings.HasPrefix(rest, "/") && slices.Contains([]string{"pre", "script", "style", "textarea"}, name) {
		return "</" + name + ">", true
	}
	return "", strings.Contains(blockTags, " "+name+" ") || !inParagraph && loneTag().MatchString(text)
}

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

func cutQuote(line string) (rest string, found bool) {
	rest, found = strings.CutPrefix(strings.TrimLeft(line, " "), ">")
	return strings.TrimPrefix(rest, " "), found && indentOf(line) < codeIndent
}

// itemWidth is the column at which the content of a list item starts, or 0 if the line starts no item.
func itemWidth(line string) int {
	const maxDigits = 9
	text := strings.TrimLeft(line, " ")
	afterDigits := strings.TrimLeft(text, "0123456789")
	marks := "-*+"
	if digits := len(text) - len(afterDigits); digits > maxDigits {
		return 0
	} else if digits > 0 {
		marks = ".)"
	}
	if afterDigits == "" || !strings.Contains(marks, afterDigits[:1]) {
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
	return level > 0 && level <= maxLevel && (rest == "" || rest[0] == ' ')
}

// isRule reports whether a line is a horizontal rule.
func isRule(line string) bool {
	text := strings.TrimLeft(line, " ")
	if text == "" || !strings.Contains("-*_", text[:1]) {
		return false
	}
	return strings.Trim(text, text[:1]+" ") == "" && strings.Count(text, text[:1]) >= 3
}

// opener is the run of backticks or tildes with which a text opens a code fence, or "".
func opener(text string) string {
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return ""
	}
	info := strings.TrimLeft(text, text[:1])
	if text[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return text[:len(text)-len(info)]
}

func closes(line, fence string) bool {
	text := strings.TrimSpace(line)
	return strings.HasPrefix(text, fence) && strings.Trim(text, fence[:1]) == ""
}
