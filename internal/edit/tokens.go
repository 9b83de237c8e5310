package edit

import (
	"iter"
	"strings"
)

// tokens yields each string, comment, bracket, comma and other byte that is not blank, with its offset.
// It only tells these apart, and accepts any text.
func (f Format) tokens(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); {
			switch text[at] {
			case ' ', '\t', '\r', '\n':
				at++
			default:
				token := text[at : at+f.tokenLength(text[at:])]
				if !yield(at, token) {
					return
				}
				at += len(token)
			}
		}
	}
}

// tokenLength measures the token that text starts with. One that never ends takes the rest.
func (f Format) tokenLength(text string) int {
	switch {
	case text[0] == '"' || f == TOML && text[0] == '\'':
		return f.stringLength(text)
	case !f.isComment(text):
		return 1
	case strings.HasPrefix(text, "/*"):
		if end := strings.Index(text[2:], "*/"); end >= 0 {
			return end + len("/**/")
		}
	default:
		if end := strings.IndexByte(text, '\n'); end >= 0 {
			return len(trimEnding(text[:end+1]))
		}
	}
	return len(text)
}

func (f Format) stringLength(text string) int {
	quote := text[0]
	if f == TOML && (strings.HasPrefix(text, `"""`) || strings.HasPrefix(text, "'''")) {
		return multilineStringLength(text)
	}
	for at := 1; at < len(text); at++ {
		switch text[at] {
		case quote:
			return at + 1
		case '\n':
			return at
		case '\\':
			if quote == '"' {
				at++
			}
		}
	}
	return len(text)
}

func multilineStringLength(text string) int {
	quotes := text[:3]
	for at := len(quotes); at < len(text); at++ {
		if text[at] == '\\' && quotes == `"""` {
			at++
		} else if strings.HasPrefix(text[at:], quotes) {
			// The string may end in two quotes of its own.
			ending := text[at:min(at+len(quotes)+2, len(text))]
			return at + len(ending) - len(strings.TrimLeft(ending, quotes))
		}
	}
	return len(text)
}

func (f Format) isComment(token string) bool {
	if f == TOML {
		return token[0] == '#'
	}
	return strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*")
}

func (f Format) comments(text string) []string {
	var found []string
	for _, token := range f.tokens(text) {
		if f.isComment(token) {
			found = append(found, token)
		}
	}
	return found
}

// skipGap returns the offset of the first token at or after from that is no comment, or the end of text.
func (f Format) skipGap(text string, from int) int {
	for at, token := range f.tokens(text[from:]) {
		if !f.isComment(token) {
			return from + at
		}
	}
	return len(text)
}

// endsInLineComment reports whether a gap between values would swallow what follows on its line.
func (f Format) endsInLineComment(gap string) bool {
	open := false
	for at, token := range f.tokens(gap) {
		open = at+len(token) == len(gap) && !strings.HasPrefix(token, "/*")
	}
	return open
}
