// Package credential recognises secrets: in text, by a variable's name, and by a file's path.
package credential

import (
	"slices"
	"strings"
)

// Match is one credential in a text.
type Match struct {
	Kind       string // such as "GitHub token"
	Start, End int    // byte offsets of the secret part
	Line       int    // from 1
}

// Find returns the credentials in text, in order. It leaves out placeholders, and marked fixtures:
// those with a marker such as "secret-ok" on their line or in a comment on the line before.
func Find(text string) []Match {
	return slices.DeleteFunc(scan(text), func(match Match) bool { return isMarked(text, match) })
}

// Mask replaces each credential in text, marked or not, with "***".
func Mask(text string) string { return Hide(text, scan(text)) }

// Hide replaces each of the matches in text with "***".
func Hide(text string, matches []Match) string {
	var hidden strings.Builder
	end := 0
	for _, match := range matches {
		hidden.WriteString(text[end:match.Start])
		hidden.WriteString("***")
		end = match.End
	}
	return hidden.String() + text[end:]
}

// scan makes one pass over the words of text, and looks at what follows each.
func scan(text string) (matches []Match) {
	line, counted := 1, 0
	for start := 0; start < len(text); start++ {
		if !isWordByte(text[start]) {
			continue
		}
		end := start + span(text[start:], isWordByte)
		if match, ok := matchAt(text, start, end); ok {
			line += strings.Count(text[counted:match.Start], "\n")
			match.Line, counted, end = line, match.Start, max(end, match.End)
			matches = append(matches, match)
		}
		start = end
	}
	return matches
}

func matchAt(text string, start, end int) (Match, bool) {
	if end-start < 2 {
		return Match{}, false
	}
	if text[start:end] == "-----BEGIN" {
		return privateKey(text, start)
	}
	if strings.HasPrefix(text[end:], "://") {
		return urlSecret(text, end+len("://"))
	}
	if match, ok := vendorToken(text, start, end); ok {
		return match, true
	}
	return assignment(text, start, end)
}

func isMarked(text string, match Match) bool {
	const reach = 400
	before := text[max(0, match.Start-reach):match.Start]
	after, _, _ := strings.Cut(text[match.End:min(len(text), match.End+reach)], "\n")
	if i := strings.LastIndexByte(before, '\n'); i >= 0 {
		above := strings.TrimSpace(before[strings.LastIndexByte(before[:i], '\n')+1 : i])
		before = before[i:]
		if above != "" && strings.IndexByte("#/*-;<", above[0]) >= 0 {
			before = above + before
		}
	}
	return containsAny(strings.ToLower(before+" "+after), "secret-ok|gitleaks:allow|allowlist secret|trufflehog:ignore|nosec|test fixture|not a real")
}

func containsAny(text, alternatives string) bool {
	for alternative := range strings.SplitSeq(alternatives, "|") {
		if strings.Contains(text, alternative) {
			return true
		}
	}
	return false
}

func oneOf(word, alternatives string) bool {
	for alternative := range strings.SplitSeq(alternatives, "|") {
		if word == alternative {
			return true
		}
	}
	return false
}

func span(text string, accept func(byte) bool) int {
	for i := range len(text) {
		if !accept(text[i]) {
			return i
		}
	}
	return len(text)
}

func isDigit(c byte) bool    { return c-'0' < 10 }
func isUpper(c byte) bool    { return c-'A' < 26 }
func isLower(c byte) bool    { return c-'a' < 26 }
func isAlnum(c byte) bool    { return (c|0x20)-'a' < 26 || isDigit(c) }
func isWordByte(c byte) bool { return isAlnum(c) || c == '_' || c == '-' }
func isBase64(c byte) bool   { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isDotted(c byte) bool   { return isWordByte(c) || c == '.' }
