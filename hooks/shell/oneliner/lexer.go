package oneliner

import "strings"

const maxTokens = 20_000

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
	const nameChars = "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	for rest != "" && len(l.code) < maxTokens {
		n := 1
		switch char := rest[:1]; {
		case strings.Contains(" \t\r$\\", char): // blanks and sigils make no token
		case char == "#" && l.language != "node", strings.HasPrefix(rest, "//") && l.language == "node":
			comment, _, _ := strings.Cut(rest, "\n")
			n = len(comment)
		case l.startsBracketed(rest):
			n = l.bracketed(rest)
		case char == "/" && l.language != "python" && l.code.Is(len(l.code)-1, "( , = ~ !"):
			n = patternLength(rest)
			l.add(Symbol, "//")
		case strings.Contains("\"'`", char):
			n = l.quoted(rest, outermost)
		case strings.Contains(nameChars, char):
			n = len(rest) - len(strings.TrimLeft(rest, nameChars))
			l.add(Name, rest[:n])
		default:
			l.symbol(char)
		}
		l.afterDollar = rest[0] == '$'
		rest = rest[n:]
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
	body := rest[len(quote):min(end, len(rest))]
	text, expressions := l.interpolate(body, l.interpolationMarker(quote))
	if quote == "`" && (l.language != "node" || l.afterDollar) {
		l.backticks(body)
	} else {
		l.add(String, text)
	}
	for _, expression := range expressions {
		if outermost && folderOf(expression) == unknown {
			l.scan(expression, false)
		}
	}
	return min(end+len(quote), len(rest))
}

// startsBracketed reports whether rest starts with a command or a list of words, such as %x(...) or qw(...).
func (l *lexer) startsBracketed(rest string) bool {
	hasBracket := len(rest) > 3 && strings.Contains("({[", rest[2:3])
	return hasBracket && among(l.language+":"+rest[:2], "ruby:%x ruby:%w perl:qx perl:qw")
}

// bracketed adds that command or list, and returns its length.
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

// interpolate returns a formatted string with folderOf each expression in its place, and the expressions.
func (l *lexer) interpolate(body, marker string) (text string, expressions []string) {
	var plain strings.Builder
	for marker != "" && strings.Contains(body, marker) {
		before, after, _ := strings.Cut(body, marker)
		expression, rest, _ := strings.Cut(after, "}")
		if l.language == "perl" {
			expression = "ENV{" + expression + "}"
		}
		plain.WriteString(before + folderOf(expression))
		expressions = append(expressions, expression)
		body = rest
	}
	return plain.String() + body, expressions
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
	case l.language == "python" && l.code.Is(len(l.code)-1, "f rf fr"):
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
