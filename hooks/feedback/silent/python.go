package silent

import (
	"bytes"
	"strings"
)

// python masks from an offset: to the end, or inside an f-string past the brace that closes the field.
func (m *masker) python(i int, inField bool) int {
	for depth := 0; i < len(m.text); {
		switch c := m.text[i]; {
		case c == '#':
			i = m.comment(i, "")
			continue
		case c == '"' || c == '\'':
			i = m.pythonString(i)
			continue
		case inField && depth == 0 && (c == '}' || c == ':'):
			return i + 1 // a format specification is text again
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth = max(depth-1, 0)
		case c == '\n' && depth > 0:
			m.code[i] = ' '
		case c == '\\' && strings.HasPrefix(m.text[i+1:], "\n"):
			i = m.fill(i, i+2, ' ') - 1
		}
		i++
	}
	return i
}

func (m *masker) pythonString(from int) int {
	quote := m.text[from : from+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(m.text[from:], triple) {
		quote = triple
	}
	start := from
	for start > 0 && isWord(m.text[start-1]) {
		start--
	}
	var field func(int) int
	switch strings.ToLower(m.text[start:from]) {
	case "f", "fr", "rf", "t", "tr", "rt":
		field = func(at int) int {
			if strings.HasPrefix(m.text[at:], "{{") {
				return at + 2
			}
			return m.python(at+1, true)
		}
	}
	return m.quoted(from, quote, len(quote) == 3, field)
}

// A statement is one logical line of masked Python.
type statement struct {
	text          string
	start, indent int
}

// handlerStatements lists each except, its body and the statement that ends it. The rest would only take memory.
func handlerStatements(code []byte) (statements []statement) {
	const none = -1
	offset, handlerIndent := 0, none
	for line := range bytes.Lines(code) {
		text := bytes.TrimSpace(line)
		if opens := bytes.HasPrefix(text, []byte("except")); len(text) > 0 && (opens || handlerIndent != none) {
			indent := bytes.Index(line, text)
			statements = append(statements, statement{string(text), offset + indent, indent})
			if indent <= handlerIndent {
				handlerIndent = none
			}
			if opens && handlerIndent == none {
				handlerIndent = indent
			}
		}
		offset += len(line)
	}
	return statements
}

func scanPython(m *masker) []Site {
	m.python(0, false)
	statements := handlerStatements(m.code)
	var sites []Site
	for i := range statements {
		if site, found := handlerSite(statements[i], statements[i+1:]); found {
			sites = append(sites, site)
		}
	}
	return sites
}

func handlerSite(header statement, following []statement) (Site, bool) {
	c := cursor{code: header.text}
	if !c.take("except") {
		return Site{}, false
	}
	bare := c.take(":")
	for !bare && !c.take(":") {
		if c.at == len(c.code) {
			return Site{}, false
		}
		if !c.group() {
			c.at++
		}
	}
	body, end := header.text[c.at:], header.start+len(header.text)
	site := Site{start: header.start, end: end}
	idle, raises := classify(body)
	for _, line := range following {
		if line.indent <= header.indent {
			break
		}
		lineIdle, lineRaises := classify(line.text)
		idle = idle && lineIdle
		raises = raises || lineRaises && line.indent == following[0].indent
		body, end = line.text, line.start+len(line.text)
	}
	switch {
	case idle && body != "":
		site.Kind, site.end = EmptyExcept, end
	case bare && !raises:
		site.Kind = BareExcept
		if len(following) > 0 && end > site.end {
			site.reach = following[0].start
		}
	default:
		return Site{}, false
	}
	return site, true
}

// classify tells whether a line of simple statements does nothing, and whether it raises.
func classify(line string) (idle, raises bool) {
	idle = true
	for part := range strings.SplitSeq(line, ";") {
		c := cursor{code: strings.TrimSpace(part)}
		idle = idle && (c.code == "" || c.code == "pass" || c.code == "...")
		raises = raises || c.take("raise")
	}
	return idle, raises
}
