package credential

import (
	"slices"
	"strings"
	"unicode"
)

const quotes = "\"'`"

func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isUpper(c byte) bool    { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool    { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool   { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool    { return isLetter(c) || isDigit(c) }
func isWordByte(c byte) bool { return isAlnum(c) || c == '_' || c == '-' }
func isDotted(c byte) bool   { return isWordByte(c) || c == '.' }
func isBase64(c byte) bool   { return isAlnum(c) || isOneOf(c, "+/=") }

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func startsWithOneOf(text, set string) bool { return text != "" && isOneOf(text[0], set) }

// span counts the bytes at the start of text that are accepted.
func span(text string, accept func(byte) bool) int {
	for i := range len(text) {
		if !accept(text[i]) {
			return i
		}
	}
	return len(text)
}

func consistsOf(text string, accept func(byte) bool) bool { return span(text, accept) == len(text) }

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// anyAmong reports whether one of the words is in the list.
func anyAmong(words, list []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, word) })
}
