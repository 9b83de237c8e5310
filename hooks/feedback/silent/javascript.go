package silent

import (
	"bytes"
	"strings"
)

// javascript masks from an offset: to the end, or inside a template past the brace that closes the expression.
func (m *masker) javascript(i int, inTemplate bool) int {
	last := -1 // the latest byte that is neither space nor comment
	for depth := 0; i < len(m.text); {
		switch c, rest := m.text[i], m.text[i:]; {
		case c == ' ' || c == '\t' || c == '\n':
			i++
			continue
		case strings.HasPrefix(rest, "//"):
			i = m.comment(i, "")
			continue
		case strings.HasPrefix(rest, "/*"):
			i = m.comment(i, "*/")
			continue
		case c == '"' || c == '\'':
			i = m.quoted(i, rest[:1], false, nil)
		case c == '`':
			i = m.quoted(i, "`", true, m.templateExpression)
		case c == '/' && startsExpression(m.code[:last+1]):
			i = m.regularExpression(i)
		case c == '}' && depth == 0 && inTemplate:
			return i + 1
		case c == '{':
			depth, i = depth+1, i+1
		case c == '}':
			depth, i = depth-1, i+1
		default:
			i++
		}
		last = i - 1
	}
	return i
}

func (m *masker) templateExpression(brace int) int {
	before := m.text[:brace-1]
	escapes := len(before) - len(strings.TrimRight(before, `\`))
	if m.text[brace-1] != '$' || escapes%2 == 1 {
		return brace + 1
	}
	return m.javascript(brace+1, true)
}

// startsExpression tells whether a slash after this code opens a regular expression rather than divides.
func startsExpression(code []byte) bool {
	switch word, _ := lastWord(code); word {
	case "return", "typeof", "case", "in", "of", "void", "delete", "throw", "else", "do", "yield", "await":
		return true
	case "":
		return len(code) == 0 || !strings.ContainsRune(`)]"<`, rune(code[len(code)-1])) &&
			!bytes.HasSuffix(code, []byte("++")) && !bytes.HasSuffix(code, []byte("--"))
	}
	return false
}

// regularExpression masks one. A slash with no partner on its line was something else, such as the end of a JSX tag.
func (m *masker) regularExpression(from int) int {
	inClass := false
	for i := from + 1; i < min(len(m.text), from+maxRegularExpression) && m.text[i] != '\n'; i++ {
		switch c := m.text[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return m.fill(from, i+1, '"')
		}
	}
	return from + 1
}

const maxRegularExpression = 1 << 15

func scanJavaScript(m *masker) []Site {
	m.javascript(0, false)
	code := string(m.code)
	var sites []Site
	var opensTry []bool
	for i := range len(code) {
		c, kind := cursor{code, i + 1}, Kind("")
		switch code[i] {
		case '{':
			word, _ := lastWord(m.code[:i])
			opensTry = append(opensTry, word == "try")
		case '}':
			if n := len(opensTry) - 1; n >= 0 {
				if opensTry[n] && c.take("catch") {
					c.group()
					kind = handlerBlock(&c)
				}
				opensTry = opensTry[:n]
			}
		case '.':
			if c.take("catch", "(") {
				kind = rejectionHandler(&c)
			}
		}
		if kind != "" {
			sites = append(sites, Site{Kind: kind, start: i + strings.Index(code[i:], "catch"), end: c.at})
		}
	}
	return sites
}

func handlerBlock(c *cursor) Kind {
	if !c.take("{") {
		return ""
	}
	kind := EmptyCatch
	for c.semicolons(); !c.take("}"); c.semicolons() {
		if !c.take("console", ".", "log") || !c.group() {
			return ""
		}
		kind = LoggingCatch
	}
	return kind
}

// rejectionHandler reads the argument of a promise's catch method.
func rejectionHandler(c *cursor) Kind {
	c.take("async")
	kind := LoggingCatch
	switch {
	case c.take("console", ".", "log"):
	case c.take("function"):
		c.name()
		c.group()
		kind = handlerBlock(c)
	case (c.group() || c.name()) && c.take("=>"):
		if !c.take("console", ".", "log") {
			kind = handlerBlock(c)
		} else if !c.group() {
			return ""
		}
	default:
		return ""
	}
	if c.take(","); !c.take(")") {
		return ""
	}
	return kind
}
