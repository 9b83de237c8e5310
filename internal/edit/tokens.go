package edit

import (
	"iter"
	"strings"
)

const whitespace = " \t\r\n"

// tokens yields each string, comment, bracket, comma and other byte that is not blank, with its offset.
// It only tells these apart, and accepts any text.
func (f Format) tokens(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); {
			if c := text[at]; c == ' ' || c == '\n' || c == '\t' || c == '\r' {
				at++
				continue
			}
			token := text[at : at+f.tokenLength(text[at:])]
			if !yield(at, token) {
				return
			}
			at += len(token)
		}
	}
}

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
	quote := text[:1]
	if f == TOML && len(text) >= 3 && text[1] == text[0] && text[2] == text[0] {
		quote = text[:3]
	}
	for at := len(quote); at < len(text); at++ {
		switch {
		case text[at] > '\'' && text[at] != '\\':
		case text[at] == '\\' && text[0] == '"':
			at++
		case text[at] == '\n' && len(quote) == 1:
			return at
		case text[at] == text[0] && strings.HasPrefix(text[at:], quote):
			end := at + len(quote)
			for len(quote) == 3 && end < min(at+5, len(text)) && text[end] == text[0] {
				end++ // a multi-line string may end in two quotes of its own
			}
			return end
		}
	}
	return len(text)
}

func (f Format) isComment(token string) bool {
	if f == TOML {
		return token[0] == '#'
	}
	return len(token) > 1 && token[0] == '/' && (token[1] == '/' || token[1] == '*')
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

// endsInLineComment reports whether a gap between values would swallow what follows on its line.
func (f Format) endsInLineComment(gap string) bool {
	open := false
	for at, token := range f.tokens(gap) {
		open = at+len(token) == len(gap) && !strings.HasPrefix(token, "/*")
	}
	return open
}

func isBlank(text string) bool { return strings.TrimLeft(text, whitespace) == "" }

func hasBreak(text string) bool { return strings.Contains(text, "\n") }

// lastLine is the text after the last line break.
func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }
