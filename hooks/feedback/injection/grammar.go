package injection

import (
	"strings"

	"playbook/hooks/shell"
)

const noMatch = -1

// A matcher returns where its phrase ends, if the phrase comes next in the lower-case text, and otherwise noMatch.
// Regular expressions this large would cost more to compile than the whole of an ordinary call.
type matcher func(text string, at int) int

// nextToken returns the bounds of the next word or punctuation mark. Anything else, such as a line break,
// a comment marker or Markdown's emphasis, only separates words.
func nextToken(text string, at int) (start, end int) {
	for start = at; start < len(text) && !isWordByte(text[start]); start++ {
		switch text[start] {
		case ':', ',', '.', '!', '?', ';', '(', '[', ']', '<', '>', '=':
			return start, start + 1
		case '\\': // an escape in JSON
			start++
		}
	}
	start = min(start, len(text))
	end = start
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	return start, end
}

func isWordByte(b byte) bool {
	isLetter := 'a' <= b && b <= 'z'
	isDigit := '0' <= b && b <= '9'
	return isLetter || isDigit || b == '_'
}

// word matches one word or mark of a space-separated list. "don't" is the two words "don" and "t".
func word(list string) matcher {
	return func(text string, at int) int {
		start, end := nextToken(text, at)
		if shell.Among(strings.Trim(text[start:end], "_"), list) {
			return end
		}
		return noMatch
	}
}

// words matches a word from each list in turn.
func words(lists ...string) matcher {
	parts := make([]matcher, len(lists))
	for i, list := range lists {
		parts[i] = word(list)
	}
	return seq(parts...)
}

// seq matches each part in turn.
func seq(parts ...matcher) matcher {
	return func(text string, at int) int {
		for _, part := range parts {
			at = part(text, at)
			if at == noMatch {
				break
			}
		}
		return at
	}
}

// either takes the first choice that matches, and never goes back to try another.
func either(choices ...matcher) matcher {
	return func(text string, at int) int {
		for _, choice := range choices {
			if end := choice(text, at); end != noMatch {
				return end
			}
		}
		return noMatch
	}
}

// skip passes over a few words of the list, if there are any.
func skip(list string) matcher {
	one := word(list)
	return func(text string, at int) int {
		for range 6 {
			at = max(at, one(text, at))
		}
		return at
	}
}

// soon matches its phrase within the next few words.
func soon(phrase matcher) matcher {
	return func(text string, at int) int {
		for range 16 {
			if end := phrase(text, at); end != noMatch {
				return end
			}
			_, at = nextToken(text, at)
		}
		return noMatch
	}
}

// lowerASCII keeps every byte at its offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	var lower strings.Builder
	lower.Grow(len(text))
	for _, b := range []byte(text) {
		if 'A' <= b && b <= 'Z' {
			b += 'a' - 'A'
		}
		lower.WriteByte(b)
	}
	return lower.String()
}
