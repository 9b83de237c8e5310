package credential

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"playbook/internal/lazy"
)

// This file tells a literal value from what stands in for one: a variable, a path, a pattern or a blank to fill in.

var (
	// switches are the values of a setting that is about a secret, and does not hold it.
	switches = []string{
		"true", "false", "yes", "off", "none", "null", "nil", "undefined", "unset",
		"required", "optional", "auto", "string", "bearer", "basic",
	}
	keyFileExtensions = []string{".json", ".pem", ".key", ".txt", ".env", ".yaml", ".yml", ".toml", ".p12", ".gpg"}

	// blankMarks make a blank of any value that holds them.
	blankMarks = []string{
		"example", "placeholder", "changeme", "change_me", "change-me", "redacted", "_here", "-here",
		"xxx", "***", "...", "…",
	}
	// blankWords count only as words, since "Hammock" is no mock.
	blankWords = []string{"sample", "replace", "dummy", "fake", "mock", "uuid"}

	reference = lazy.Pattern(
		`\$[{(]|\{\{|\}$|env:`,        // a template
		`^(?:<.*>|\[.*\]|\(.*\))\W*$`, // <password>
		`^%(?:\w+%|\(|[a-z]\b)`,       // %PASSWORD% or %s
		`^@?(?:~|\.\.?)/`,             // a relative path
		`^@?/[A-Za-z._-]+(?:/|$)`,     // an absolute path
		`://`,                         // an address
		`^--[a-z]|^-[a-zA-Z]$`,        // the next option
		`\\|\[\^|\.\*|^\^.*[\[(]`,     // a regular expression
		`^\W*$`,                       // only punctuation
	)
	variableName = lazy.Pattern(`^\$\w*`)
)

func isLiteral(found candidate) bool {
	const shortest = 3
	value := found.value
	lower := strings.ToLower(value)
	switch {
	case len(value) < shortest, isBlank(value), reference().MatchString(value):
		return false
	case slices.Contains(switches, lower), slices.Contains(keyFileExtensions, path.Ext(lower)):
		return false
	case value[0] == '$':
		return !readsVariable(found)
	case startsWithOneOf(value, `%<{[(*/~.-@=^?:`):
		return !isSyntax(found)
	}
	return true
}

// isBlank reports whether a value asks to be replaced, as your-api-key does.
func isBlank(value string) bool {
	return containsAny(strings.ToLower(value), blankMarks...) || slices.ContainsFunc(nameWords(value), isBlankWord)
}

// isBlankWord allows for words that are run together, as in fakepassword.
func isBlankWord(word string) bool {
	for _, blank := range blankWords {
		if rest, found := strings.CutPrefix(word, blank); found {
			return rest == "" || isStockPhrase(rest)
		}
	}
	return strings.HasPrefix(word, "your")
}

// readsVariable tells $DB_PASSWORD from a password that starts with a dollar sign.
func readsVariable(found candidate) bool {
	name := variableName().FindString(found.value)[1:]
	if found.singleQuoted {
		// Single quotes expand nothing, but they may stand inside double ones.
		isConstant := name != "" && name == strings.ToUpper(name)
		return isConstant || !hasDigit(name) && mentionsSecret(name)
	}
	return !isScrambled(name) || mentionsSecret(name)
}

// isSyntax tells code that starts with punctuation, such as :password or .items, from a password that does.
func isSyntax(found candidate) bool {
	if hasDigit(found.value) {
		return false
	}
	return found.standsAlone || mentionsSecret(found.value)
}

func mentionsSecret(text string) bool {
	return containsAny(strings.ToLower(text), "pass", "pw", "secret", "token", "key", "auth", "cred")
}

// isScrambled reports whether text mixes both cases with digits, as few names do.
func isScrambled(text string) bool {
	hasBothCases := strings.ContainsFunc(text, unicode.IsUpper) && strings.ContainsFunc(text, unicode.IsLower)
	return hasBothCases && hasDigit(strings.TrimRightFunc(text, unicode.IsDigit))
}
