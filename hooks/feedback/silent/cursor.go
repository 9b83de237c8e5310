package silent

import (
	"bytes"
	"strings"
	"unicode"
)

const spaces = " \t\n"

// isNameRune reports whether a character can be part of an identifier or a keyword.
func isNameRune(r rune) bool {
	isAlphanumeric := unicode.IsLetter(r) || unicode.IsDigit(r)
	return isAlphanumeric || r > unicode.MaxASCII || strings.ContainsRune("_$", r)
}

// lastWord returns the word with which the code ends, spaces aside, and the code before that word.
func lastWord(code []byte) (word string, before []byte) {
	code = bytes.TrimRight(code, spaces)
	before = bytes.TrimRightFunc(code, isNameRune)
	return string(code[len(before):]), before
}

// A cursor reads masked code token by token. Each method moves it only if what it looks for comes next.
type cursor struct {
	code string
	at   int
}

// take moves past the tokens.
func (c *cursor) take(tokens ...string) bool {
	rest := c.code[c.at:]
	for _, token := range tokens {
		var found bool
		rest, found = strings.CutPrefix(strings.TrimLeft(rest, spaces), token)
		if !found {
			return false
		}
		wordGoesOn := isNameRune(rune(token[0])) && rest != "" && isNameRune(rune(rest[0]))
		if wordGoesOn {
			return false
		}
	}
	c.at = len(c.code) - len(rest)
	return true
}

// takeName moves past an identifier.
func (c *cursor) takeName() bool {
	rest := strings.TrimLeft(c.code[c.at:], spaces)
	length := len(rest) - len(strings.TrimLeftFunc(rest, isNameRune))
	return length > 0 && c.take(rest[:length])
}

// maxGroup bounds the search for a closing parenthesis, so that unbalanced code costs linear time.
const maxGroup = 4096

// takeGroup moves past a pair of parentheses and what they hold.
func (c *cursor) takeGroup() bool {
	inner := *c
	if !inner.take("(") {
		return false
	}
	depth := 1
	for i := inner.at; i < min(len(c.code), inner.at+maxGroup); i++ {
		switch c.code[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			c.at = i + 1
			return true
		}
	}
	return false
}
