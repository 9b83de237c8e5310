package credential

import (
	"math"
	"strings"
)

// This file judges a value by its look alone.

// fillers are what people type for want of a value.
var fillers = []string{"00000000", "aaaaaaaa", "1234567", "abcdefg", "abc123", "a1b2c3", "deadbeef"}

// looksRandom tells generated strings from names. They use many characters, often switch between digits, lower and
// upper case, and seldom have three letters in a row that could be part of a word.
func looksRandom(value string) bool {
	changes := 0
	for i := 1; i < len(value); i++ {
		if changesClass(value[i-1], value[i]) {
			changes++
		}
	}
	syllables := 0
	for i := 3; i <= len(value); i++ {
		if isSyllable(value[i-3 : i]) {
			syllables++
		}
	}
	changesOften := changes >= 3 && changes*8 >= len(value)
	return changesOften && syllables*4 < len(value) && entropy(value) >= 2.9
}

func changesClass(from, to byte) bool {
	if !isAlnum(from) || !isAlnum(to) {
		return false
	}
	return isDigit(from) != isDigit(to) || isLower(from) && isUpper(to)
}

// isSyllable accepts lower-case letters that have a vowel, and that cannot be hexadecimal.
func isSyllable(text string) bool {
	return consistsOf(text, isLower) &&
		strings.ContainsAny(text, "aeiou") &&
		strings.ContainsAny(text, "ghijklmnopqrstuvwxyz")
}

// entropy is the Shannon entropy of text, in bits per byte.
func entropy(text string) (bits float64) {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

func isPlaceholder(value string) bool {
	lower := strings.ToLower(value)
	return containsAny(lower, fillers...) || containsAny(lower,
		"example", "sample", "placeholder", "changeme", "change_me", "change-me", "replace", "redacted", "dummy",
		"fake", "fixture", "mock", "your_", "your-", "yourp", "_here", "-here", "insert", "notreal",
		"xxxxx", "*****", ".....")
}

// isTemplate reports whether a value is a variable, a path or something else that is filled in later.
// A NUL is what the shell parser leaves for a part that it cannot know.
func isTemplate(value string) bool {
	if containsAny(value, "${", "{{", "#{", "$(", "%(", "\x00") {
		return true
	}
	looksLikeBase64 := consistsOf(value, isBase64) && strings.Count(value, "/") < 3
	return startsWithOneOf(value, "$%<{[*/~") && !looksLikeBase64
}

// isConstantName reports whether a value is written like API_TOKEN.
func isConstantName(value string) bool {
	return consistsOf(value, func(c byte) bool { return isUpper(c) || c == '_' })
}
