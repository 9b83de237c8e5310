package credential

import (
	"strings"
	"unicode"
)

// assignment matches a random value that is given to a secret's name, in the syntax of most languages.
// The name is the word from start to end.
func assignment(text string, start, end int) (Match, bool) {
	const (
		shortestValue = 12
		longestName   = 80
	)
	name := text[start:end]
	from, ok := valueOffset(text, name, end)
	if !ok || len(name) > longestName {
		return Match{}, false
	}
	value, ok := valueAt(text, from)
	if !ok || len(value) < shortestValue {
		return Match{}, false
	}
	if name != "Bearer" && !SecretName(name) {
		return Match{}, false
	}
	if match, ok := vendorToken(text, from, from+span(value, isWordByte)); ok {
		return match, true
	}
	// An address, a path, a key that is meant to be published, and a JSON Web Token that vendorToken has turned down.
	isHarmless := strings.Contains(value, "://") || hasAnyPrefix(value, "./", "pk_", jwtPrefix)
	isStandIn := isPlaceholder(value) || isTemplate(value) || isPlaceholder(name)
	if isHarmless || isStandIn {
		return Match{}, false
	}
	match := Match{Kind: "high-entropy secret", Start: from, End: from + len(value)}
	return match, hasDigit(value) && looksRandom(value)
}

// valueOffset steps from the end of a name to its value: over quotes, a type, and =, :, := or =>.
func valueOffset(text, name string, end int) (int, bool) {
	const longestGap = 32
	gap := text[end:min(len(text), end+longestGap)]
	if name == "Bearer" {
		return end + 1, strings.HasPrefix(gap, " ")
	}
	// The default in getenv("NAME", "value").
	if hasAnyPrefix(gap, `", "`, `', '`) && isFirstArgument(text[:end]) {
		return end + len(`", "`), true
	}
	// Other fallbacks for a variable, an XML element, and Go's typed declaration.
	for _, form := range []string{` || "`, ` || '`, ` ?? "`, ` ?? '`, `") or "`, ":-", ">", ` string = "`} {
		if strings.HasPrefix(gap, form) {
			return end + len(form), true
		}
	}
	rest := strings.TrimLeft(gap, " \t\"']")
	if !startsWithOneOf(rest, "=:") || strings.HasPrefix(rest, "==") {
		return 0, false
	}
	if hasAnyPrefix(rest, ": string =", ": str =", ": String =", ": &str =") {
		_, rest, _ = strings.Cut(rest, "=")
	}
	rest = strings.TrimLeft(rest, "=:> \t")
	if startsWithOneOf(rest, quotes) {
		rest = rest[1:]
	}
	return end + len(gap) - len(rest), true
}

// isFirstArgument reports whether text ends in the first argument of a call, as getenv("NAME does.
func isFirstArgument(text string) bool {
	call := strings.TrimRightFunc(text, func(r rune) bool { return r <= unicode.MaxASCII && isWordByte(byte(r)) })
	return len(call) > 2 && call[len(call)-2] == '('
}

// valueAt returns the literal that starts at an offset, after its quote if it has one.
// It fails for the first word of a sentence or of an expression.
func valueAt(text string, from int) (value string, ok bool) {
	const longest = 512
	rest := text[from:min(len(text), from+longest)]
	if quote := text[from-1]; isOneOf(quote, quotes) {
		n := span(rest, func(c byte) bool {
			isVisible := '!' <= c && c <= '~'
			return isVisible && c != quote && c != '\\'
		})
		return rest[:n], !strings.HasPrefix(rest[n:], " ")
	}
	n := span(rest, func(c byte) bool { return isWordByte(c) || isBase64(c) })
	isExpression := startsWithOneOf(rest[n:], "(.[<:") && !strings.HasPrefix(rest[n:], "</")
	return rest[:n], !isExpression
}
