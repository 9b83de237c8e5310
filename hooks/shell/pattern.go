package shell

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Compile is regexp.Compile for a pattern out of a command line, where a long one would take too much memory.
func Compile(pattern string) (*regexp.Regexp, error) {
	const longest = 4096
	if len(pattern) > longest {
		return nil, ErrTooLarge
	}
	return regexp.Compile(pattern)
}

// GoSyntax rewrites a POSIX pattern for package regexp. In a basic one, operators are the escaped characters.
func GoSyntax(pattern string, extended bool) string {
	pairs := []string{`\\`, `\\`, `\<`, `\b`, `\>`, `\b`}
	if !extended {
		for _, operator := range strings.Split("(){}|+?", "") {
			pairs = append(pairs, `\`+operator, operator, operator, `\`+operator)
		}
	}
	return strings.NewReplacer(pairs...).Replace(pattern)
}

// MatchName matches one path element as the shell does: a wildcard does not match a leading dot.
func MatchName(pattern, name string) bool {
	return (!strings.HasPrefix(name, ".") || strings.HasPrefix(pattern, ".")) && Match(pattern, name)
}

// Match reports whether text matches a wildcard pattern in which * also matches a slash.
func Match(pattern, text string) bool {
	pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, "[!", "[^"), "/", "\x01")
	matched, _ := filepath.Match(pattern, strings.ReplaceAll(text, "/", "\x01"))
	return matched
}

// MatchAny reports whether text matches any of the wildcard patterns.
func MatchAny(text string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Match(pattern, text) })
}
