package silent

import "strings"

// A masker copies source text with each comment turned into spaces and each string, template and regular
// expression into quotes. What remains is code, at the same offsets.
//
// Its methods take the offset at which something starts, mask it, and return the offset after it.
type masker struct {
	text       string
	code       []byte
	exemptions []int // the offsets of silent-ok comments
	nesting    int   // of strings within strings
}

// maxNesting bounds the recursion into strings within strings.
const maxNesting = 100

func (m *masker) fill(from, to int, with byte) int {
	to = min(to, len(m.code))
	for i := from; i < to; i++ {
		m.code[i] = with
	}
	return to
}

func (m *masker) comment(from, to int) int {
	if at := strings.Index(m.text[from:to], "silent-ok"); at >= 0 {
		m.exemptions = append(m.exemptions, from+at)
	}
	return m.fill(from, to, ' ')
}

// slashComment masks a comment as Go and JavaScript write it. If none starts here, it returns from.
func (m *masker) slashComment(from int) int {
	switch {
	case strings.HasPrefix(m.text[from:], "//"):
		return m.comment(from, lineEnd(m.text, from))
	case strings.HasPrefix(m.text[from:], "/*"):
		return m.comment(from, offsetAfter(m.text, from+2, "*/"))
	}
	return from
}

// quoted masks a string. One that cannot span lines ends with its line at the latest, so a stray quote does no harm.
// In a string that can embed expressions, each opening brace is left to embedded, which returns where text goes on.
func (m *masker) quoted(from int, quote string, embedded func(brace int) int) int {
	m.nesting++
	defer func() { m.nesting-- }()
	spansLines := quote != `"` && quote != `'`
	for i := from + len(quote); i < len(m.text); {
		rest := m.text[i:]
		switch {
		case rest[0] == '\\' && !strings.HasPrefix(rest, `\{`): // in an f-string, that brace still opens a field
			i += 2
		case strings.HasPrefix(rest, quote):
			return m.fill(from, i+len(quote), '"')
		case rest[0] == '\n' && !spansLines:
			return m.fill(from, i, '"')
		case rest[0] == '{' && embedded != nil && m.nesting < maxNesting:
			i = embedded(i)
		default:
			i++
		}
	}
	return m.fill(from, len(m.text), '"')
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text string, from int) int {
	line, _, _ := strings.Cut(text[from:], "\n")
	return from + len(line)
}

// offsetAfter returns the offset after the next closer, or the end of the text.
func offsetAfter(text string, from int, closer string) int {
	_, rest, _ := strings.Cut(text[from:], closer)
	return len(text) - len(rest)
}
