// Package credential recognises secrets: in text, by a variable's name, and by a file's path.
//
// Text has two scans. Find is fast enough for every tool call, and knows a secret by its look: a vendor's token, a
// private key, or a random value given to a secret's name. The strict scan, in strict.go, is for text that is about to
// be published. It adds any literal in a place where a secret is given, such as after `mysql -p`, however weak.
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
	previous := Match{Line: 1}
	for start := 0; start < len(text); start++ {
		if !isWordByte(text[start]) {
			continue
		}
		end := start + span(text[start:], isWordByte)
		if match, ok := matchAt(text, start, end); ok {
			match.Line = previous.Line + strings.Count(text[previous.Start:match.Start], "\n")
			matches = append(matches, match)
			previous = match
			end = max(end, match.End)
		}
		start = end
	}
	return matches
}

// matchAt looks for a credential that begins with, or is given to, the word from start to end.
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

// isMarked looks for a fixture's marker on the match's line, and in a comment on the line above.
func isMarked(text string, match Match) bool {
	const reach = 400
	before := strings.Split(text[max(0, match.Start-reach):match.Start], "\n")
	after, _, _ := strings.Cut(text[match.End:min(len(text), match.End+reach)], "\n")
	context := before[len(before)-1] + " " + after
	if len(before) > 1 {
		above := strings.TrimSpace(before[len(before)-2])
		if startsWithOneOf(above, "#/*-;<") {
			context = above + "\n" + context
		}
	}
	return containsAny(strings.ToLower(context),
		"secret-ok", "gitleaks:allow", "allowlist secret", "trufflehog:ignore", "nosec", "test fixture", "not a real")
}
