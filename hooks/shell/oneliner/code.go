// Package oneliner reads short Python, JavaScript, Ruby, Perl and PHP programs, just well enough to tell their calls
// from their strings and comments. It knows the common forms only, and is not meant to learn more.
package oneliner

import (
	"slices"
	"strconv"
	"strings"
)

// Kind is a token's class.
type Kind int

// A Break ends a statement.
const (
	Symbol Kind = iota
	Name
	String
	Break
)

// Token is one token. A name has no sigil, and a string no quotes.
type Token struct {
	Kind   Kind
	Text   string
	Opener int // the index of the bracket around it, or -1
}

// Code is a program's tokens. The expressions inside a formatted string follow that string.
type Code []Token

// WithArguments puts the program's arguments in place of argv[1], argv[2] and so on.
func (c Code) WithArguments(args []string) Code {
	for i := range c {
		n, _ := strconv.Atoi(c.At(i + 2).Text)
		if c.Is(i, "argv", "[") && n >= 1 && n <= len(args) {
			c[i] = Token{String, args[n-1], c[i].Opener}
			c[i+2] = Token{Symbol, "", c[i+2].Opener}
		}
	}
	return c
}

// At returns token i, or a Break outside the code.
func (c Code) At(i int) Token {
	if i < 0 || i >= len(c) {
		return Token{Kind: Break, Opener: -1}
	}
	return c[i]
}

// Is reports whether the tokens from i on are, one for each list, among its space-separated names or symbols.
// Is(i, "os sys", ".") matches "os." and "sys.", but never a string.
func (c Code) Is(i int, lists ...string) bool {
	for n, list := range lists {
		if token := c.At(i + n); token.Kind == String || !among(token.Text, list) {
			return false
		}
	}
	return true
}

func among(text, list string) bool {
	return strings.Contains(list, text) && slices.Contains(strings.Fields(list), text)
}

// Close returns the index of the bracket that closes the one at open.
func (c Code) Close(open int) int {
	i := open + 1
	for i < len(c) && c[i].Opener >= open {
		i++
	}
	return i
}

// IsPrint reports whether token i names a call that writes to standard output.
func (c Code) IsPrint(i int) bool {
	if c.Is(i-1, ".") {
		return c.Is(i-2, "console stdout stderr STDOUT pprint logging logger io") && !c.Is(i, "open read popen")
	}
	isRubyP := c.Is(i, "p") && c.At(i-1).Kind == Break && c.At(i+1).Kind == Name
	return isRubyP || c.Is(i, "print pprint puts pp say printf echo print_r var_dump var_export readfile")
}

// Prints reports whether the code has any call that prints.
func (c Code) Prints() bool {
	for i := range c {
		if c.IsPrint(i) {
			return true
		}
	}
	return false
}
