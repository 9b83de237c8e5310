package silent

import (
	"bytes"
	"strings"

	"playbook/hooks/shell"
)

func maskPython(m *masker) { m.python(0, false) }

// python masks from an offset: to the end, or inside an f-string past the brace that closes the field.
// It also blanks the line breaks within a statement, so that each statement is one line.
func (m *masker) python(i int, inField bool) int {
	depth := 0
	for i < len(m.text) {
		c := m.text[i]
		next := i + 1
		endsField := c == '}' || c == ':' // a format specification is text again
		switch {
		case c == '#':
			next = m.comment(i, lineEnd(m.text, i))
		case c == '"' || c == '\'':
			next = m.pythonString(i)
		case inField && depth == 0 && endsField:
			return next
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth = max(depth-1, 0)
		case c == '\n' && depth > 0:
			m.code[i] = ' '
		case strings.HasPrefix(m.text[i:], "\\\n"):
			next = m.fill(i, i+2, ' ')
		}
		i = next
	}
	return i
}

func (m *masker) pythonString(from int) int {
	quote := m.text[from : from+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(m.text[from:], triple) {
		quote = triple
	}
	prefixStart := len(strings.TrimRightFunc(m.text[:from], isNameRune))
	prefix := strings.ToLower(m.text[prefixStart:from])
	if shell.Among(prefix, "f fr rf t tr rt") {
		return m.quoted(from, quote, m.pythonField)
	}
	return m.quoted(from, quote, nil)
}

func (m *masker) pythonField(brace int) int {
	if strings.HasPrefix(m.text[brace:], "{{") {
		return brace + 2
	}
	return m.python(brace+1, true)
}

// A statement is one line of masked Python, without its indentation.
type statement struct {
	text          string
	start, indent int
}

func (s statement) end() int { return s.start + len(s.text) }

// handlerStatements lists each except, its body and the statement that ends it. The rest would only take memory.
func handlerStatements(code []byte) (statements []statement) {
	const none = -1
	handlerIndent := none // of the outermost except that is open
	offset := 0
	for line := range bytes.Lines(code) {
		text := bytes.TrimSpace(line)
		opens := bytes.HasPrefix(text, []byte("except"))
		if len(text) > 0 && (opens || handlerIndent != none) {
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

func findInPython(masked []byte) (sites []Site) {
	statements := handlerStatements(masked)
	for i, header := range statements {
		if site, found := handlerSite(header, statements[i+1:]); found {
			sites = append(sites, site)
		}
	}
	return sites
}

func handlerSite(header statement, following []statement) (Site, bool) {
	inline, bare, ok := cutExcept(header.text)
	if !ok {
		return Site{}, false
	}
	idle, raises := classify(inline)
	var body []statement
	for i, line := range following {
		if line.indent <= header.indent {
			break
		}
		body = following[:i+1]
		lineIdle, lineRaises := classify(line.text)
		idle = idle && lineIdle
		// A raise that is nested deeper may not run.
		raises = raises || lineRaises && line.indent == body[0].indent
	}
	site := Site{start: header.start, end: header.end()}
	switch {
	case idle && len(body) > 0:
		site.Kind = EmptyExcept
		site.end = body[len(body)-1].end()
	case idle && inline != "":
		site.Kind = EmptyExcept
	case bare && !raises:
		site.Kind = BareExcept
		if len(body) > 0 {
			site.bodyStart = body[0].start
		}
	}
	return site, site.Kind != ""
}

// cutExcept returns what follows the colon of an except clause. A bare clause names no exception.
func cutExcept(line string) (inline string, bare, ok bool) {
	c := cursor{code: line}
	if !c.take("except") {
		return "", false, false
	}
	bare = true
	for !c.take(":") {
		if c.at == len(line) {
			return "", false, false
		}
		bare = false
		if !c.takeGroup() {
			c.at++
		}
	}
	return line[c.at:], bare, true
}

// classify tells whether a line of simple statements does nothing, and whether it raises.
func classify(line string) (idle, raises bool) {
	idle = true
	for part := range strings.SplitSeq(line, ";") {
		c := cursor{code: strings.TrimSpace(part)}
		if c.code != "" && c.code != "pass" && c.code != "..." {
			idle = false
		}
		if c.take("raise") {
			raises = true
		}
	}
	return idle, raises
}
