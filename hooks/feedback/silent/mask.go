package silent

import (
	"bytes"
	"strings"
)

// A masker copies source text with each comment turned into spaces and each string, template and regular
// expression into quotes. What remains is code, at the same offsets.
type masker struct {
	text     string
	code     []byte
	exempted []int // the offsets of silent-ok comments
	depth    int
}

// maxNesting bounds the recursion into strings within strings.
const maxNesting = 100

func newMasker(text string) *masker { return &masker{text: text, code: []byte(text)} }

func (m *masker) fill(from, to int, with byte) int {
	to = min(to, len(m.code))
	for i := from; i < to; i++ {
		m.code[i] = with
	}
	return to
}

// comment masks from an offset to the end of the line, or through the closer if there is one.
func (m *masker) comment(from int, closer string) int {
	to := lineEnd(m.text, from)
	if closer != "" {
		to = after(m.text, from+2, closer)
	}
	if at := strings.Index(m.text[from:to], "silent-ok"); at >= 0 {
		m.exempted = append(m.exempted, from+at)
	}
	return m.fill(from, to, ' ')
}

// quoted masks a string. One that cannot span lines ends with its line at the latest, so a stray quote does no harm.
// At each opener of an embedded expression, embedded returns the offset past it.
func (m *masker) quoted(from int, quote string, multiline bool, embedded func(at int) int) int {
	m.depth++
	defer func() { m.depth-- }()
	for i := from + len(quote); i < len(m.text); {
		switch c := m.text[i]; {
		case c == '\\' && (embedded == nil || quote == "`" || !strings.HasPrefix(m.text[i+1:], "{")):
			i += 2
		case strings.HasPrefix(m.text[i:], quote):
			return m.fill(from, i+len(quote), '"')
		case c == '\n' && !multiline:
			return m.fill(from, i, '"')
		case c == '{' && embedded != nil && m.depth < maxNesting:
			i = embedded(i)
		default:
			i++
		}
	}
	return m.fill(from, len(m.text), '"')
}

func lineEnd(text string, from int) int {
	if n := strings.IndexByte(text[from:], '\n'); n >= 0 {
		return from + n
	}
	return len(text)
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func after(text string, from int, closer string) int {
	if n := strings.Index(text[from:], closer); n >= 0 {
		return from + n + len(closer)
	}
	return len(text)
}

func isWord(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// lastWord returns the word with which the code ends, spaces aside, and the code before that word.
func lastWord(code []byte) (word string, before []byte) {
	code = bytes.TrimRight(code, " \t\n")
	start := len(code)
	for start > 0 && isWord(code[start-1]) {
		start--
	}
	return string(code[start:]), code[:start]
}

// A cursor reads masked code token by token.
type cursor struct {
	code string
	at   int
}

// take moves past the tokens if they all come next.
func (c *cursor) take(tokens ...string) bool {
	at := c.at
	for _, token := range tokens {
		at = len(c.code) - len(strings.TrimLeft(c.code[at:], " \t\n"))
		if !strings.HasPrefix(c.code[at:], token) {
			return false
		}
		at += len(token)
		if isWord(token[0]) && at < len(c.code) && isWord(c.code[at]) {
			return false
		}
	}
	c.at = at
	return true
}

// name moves past an identifier.
func (c *cursor) name() bool {
	rest := strings.TrimLeft(c.code[c.at:], " \t\n")
	n := 0
	for n < len(rest) && isWord(rest[n]) {
		n++
	}
	return n > 0 && c.take(rest[:n])
}

// maxGroup bounds the search for a closing parenthesis, so that unbalanced code costs linear time.
const maxGroup = 4096

// group moves past a pair of parentheses and what they hold.
func (c *cursor) group() bool {
	inner := *c
	if !inner.take("(") {
		return false
	}
	for i, depth := inner.at, 1; i < min(len(c.code), inner.at+maxGroup); i++ {
		switch c.code[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				c.at = i + 1
				return true
			}
		}
	}
	return false
}

func (c *cursor) semicolons() {
	for c.take(";") {
	}
}
