// Package oneliner reads short Python, JavaScript, Ruby, Perl and PHP programs, just well enough
// to tell their calls from their strings and comments.
package oneliner

import (
	"slices"
	"strconv"
	"strings"
)

const maxTokens = 20_000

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

type lexer struct {
	language    string
	code        Code
	opener      int
	afterDollar bool // $`...` runs a command in Bun and zx
}

// Parse splits source into tokens.
func Parse(source, language string) Code {
	l := lexer{language: language, opener: -1}
	l.scan(source, true)
	return l.code
}

func (l *lexer) add(kind Kind, text string) { l.code = append(l.code, Token{kind, text, l.opener}) }

func (l *lexer) scan(rest string, outermost bool) {
	for rest != "" && len(l.code) < maxTokens {
		n := 1
		switch c := rest[0]; {
		case c == ' ' || c == '\t' || c == '\r' || c == '$' || c == '\\':
		case c == '#' && l.language != "node", strings.HasPrefix(rest, "//") && l.language == "node":
			comment, _, _ := strings.Cut(rest, "\n")
			n = len(comment)
		case len(rest) > 3 && strings.IndexByte("({[", rest[2]) >= 0 && (l.language == "ruby" && (rest[:2] == "%x" || rest[:2] == "%w") || l.language == "perl" && (rest[:2] == "qx" || rest[:2] == "qw")):
			n = l.bracketed(rest)
		case c == '/' && l.language != "python" && l.code.Is(len(l.code)-1, "(", ",", "=", "~", "!"):
			n = patternLength(rest)
			l.add(Symbol, "//")
		case c == '"' || c == '\'' || c == '`':
			n = l.quoted(rest, outermost)
		case isNameByte(rune(c)):
			n = len(rest) - len(strings.TrimLeftFunc(rest, isNameByte))
			l.add(Name, rest[:n])
		default:
			l.symbol(rest[:1])
		}
		rest, l.afterDollar = rest[n:], rest[0] == '$'
	}
}

func (l *lexer) symbol(text string) {
	switch text {
	case "(", "[", "{":
		l.add(Symbol, text)
		l.opener = len(l.code) - 1
	case ")", "]", "}":
		if l.opener >= 0 {
			l.opener = l.code[l.opener].Opener
		}
		l.add(Symbol, text)
	case ";", "\n":
		if l.opener < 0 || l.language != "python" && l.code[l.opener].Text == "{" {
			l.add(Break, text)
		}
	default:
		l.add(Symbol, text)
	}
}

// quoted adds the string at the start of rest and returns its length.
func (l *lexer) quoted(rest string, outermost bool) int {
	quote := rest[:1]
	if triple := strings.Repeat(quote, 3); l.language == "python" && strings.HasPrefix(rest, triple) {
		quote = triple
	}
	end := len(quote)
	for end < len(rest) && !strings.HasPrefix(rest[end:], quote) {
		if rest[end] == '\\' {
			end++
		}
		end++
	}
	body, marker := rest[len(quote):min(end, len(rest))], l.interpolationMarker(quote)
	if quote == "`" && (l.language != "node" || l.afterDollar) {
		l.backticks(body)
	} else {
		l.add(String, l.blanked(body, marker))
	}
	for outermost && marker != "" {
		_, after, found := strings.Cut(body, marker)
		if !found {
			break
		}
		var expression string
		if expression, body = l.interpolated(after); folderOf(expression) == unknown {
			l.scan(expression, false)
		}
	}
	return min(end+len(quote), len(rest))
}

// bracketed adds the command or list of words, such as %x(...) or qw(...), at the start of rest, and returns its length.
func (l *lexer) bracketed(rest string) int {
	closer := strings.IndexByte("({[", rest[2])
	body, _, _ := strings.Cut(rest[3:], ")}]"[closer:closer+1])
	if rest[1] == 'x' {
		l.backticks(body)
	} else {
		l.add(String, body)
	}
	return min(len(rest), len("%x()")+len(body))
}

func (l *lexer) backticks(command string) {
	l.add(Name, "qx")
	l.symbol("(")
	l.add(String, command)
	l.symbol(")")
}

// blanked returns a formatted string with each expression in it unknown, but for the home folder and the current one.
func (l *lexer) blanked(body, marker string) string {
	if marker == "" {
		return body
	}
	var text strings.Builder
	for {
		before, after, found := strings.Cut(body, marker)
		if text.WriteString(before); !found {
			return text.String()
		}
		var expression string
		expression, body = l.interpolated(after)
		text.WriteString(folderOf(expression))
	}
}

// interpolated splits the text after a marker into the expression and the rest.
func (l *lexer) interpolated(text string) (expression, rest string) {
	expression, rest, _ = strings.Cut(text, "}")
	if l.language == "perl" {
		expression = "ENV{" + expression + "}"
	}
	return expression, rest
}

// patternLength returns the length of the /pattern/ at the start of rest, or 1 if it does not end on its line.
func patternLength(rest string) int {
	const longest = 300
	for i := 1; i < min(len(rest), longest) && rest[i] != '\n'; i++ {
		switch rest[i] {
		case '\\':
			i++
		case '/':
			return i + 1
		}
	}
	return 1
}

func (l *lexer) interpolationMarker(quote string) string {
	switch {
	case l.language == "python" && l.code.Is(len(l.code)-1, "f", "rf", "fr"):
		l.code = l.code[:len(l.code)-1]
		return "{"
	case l.language == "node" && quote == "`":
		return "${"
	case l.language == "ruby" && quote == `"`:
		return "#{"
	case l.language == "perl" && quote == `"`:
		return "$ENV{"
	}
	return ""
}

func isNameByte(c rune) bool {
	return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// WithArguments puts the program's arguments in place of argv[1], argv[2] and so on.
func (c Code) WithArguments(args []string) Code {
	for i := range c {
		if n, err := strconv.Atoi(c.At(i + 2).Text); c.Is(i, "argv") && c.Is(i+1, "[") && err == nil && n >= 1 && n <= len(args) {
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

// Is reports whether token i is one of the names or symbols.
func (c Code) Is(i int, texts ...string) bool {
	return c.At(i).Kind != String && slices.Contains(texts, c.At(i).Text)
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
		return c.Is(i-2, "console", "stdout", "stderr", "STDOUT", "pprint", "logging", "logger", "io") && !c.Is(i, "open", "read", "popen")
	}
	return c.Is(i, "print", "pprint", "puts", "pp", "say", "printf", "echo", "print_r", "var_dump", "var_export", "readfile") ||
		c.Is(i, "p") && c.At(i-1).Kind == Break && c.At(i+1).Kind == Name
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
