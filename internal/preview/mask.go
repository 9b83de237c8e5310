package preview

import (
	"regexp"
	"strings"
	"sync"

	"playbook/internal/credential"
)

const hidden = "***"

// patterns each have a group for a name, and then one for its value.
var patterns = sync.OnceValue(func() (compiled []*regexp.Regexp) {
	const (
		quoted = `("""(?s:.*?)"""|'''(?s:.*?)'''|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')`
		word   = `([^\s"'&\\$][^\s"'&\\]*)`
	)
	for _, pattern := range []string{
		`([\w.-]+(?: [\w.-]+)*)["'][ \t]*[:=]\s*` + quoted,        // a quoted key of JSON or TOML
		`([\w.-]+)[ \t]*[:=]\s*` + quoted,                         // a bare one
		`(--[\w-]+)["']\s*,\s*` + quoted,                          // an option in a list of arguments
		`([\w-]+)=\\"((?:[^"\\\n]|\\[^"])*)`,                      // NAME="value" inside a string
		`([\w-]+)=` + word,                                        // NAME=value
		`(--[\w-]+) \\?["']?((?:\w[\w.~+/=-]*)?[0-9][^\s"'\\;]*)`, // --option value; a digit tells it from prose

		`(?:-H|--header)(?: |["'],\s*)\\?["']([\w-]+): ?([^"'$\\\n]+)\\?["']`, // a header that a command sends
		`([\w-]+)"?[ \t]*[:=][ \t]*([^\s"'&\\,{}\[\]$]*\d[^\s"'&\\,{}]*)`,     // an unquoted value with a digit
		`(Bearer|Basic) ([\w.~+/-]*[0-9=][\w.~+/=-]*)`,
		`([?&]key|[?&]sig)=` + word,
		`(://)[^\s"'/:@]*:([^\s"'/@]+)@`, // a password in an address
		`\bcurl (?:[^\n|;]* )?(-u|--user) ?\\?["']?[^\s:"']+:` + word,
		`\b(?:mysql|mariadb)\w* (?:[^\n|;]* )?(-p)\\?["']?` + word,
	} {
		compiled = append(compiled, regexp.MustCompile(pattern))
	}
	return compiled
})

// Mask hides the values of secrets: those that look like one, and those whose name says so.
func Mask(text string) string {
	for _, pattern := range patterns() {
		text = maskMatches(text, pattern)
	}
	return credential.Mask(text)
}

// maskMatches keeps a value's line breaks, so that the line numbers of a diff stay true.
func maskMatches(text string, pattern *regexp.Regexp) string {
	var masked strings.Builder
	end := 0
	for _, groups := range pattern.FindAllStringSubmatchIndex(text, -1) {
		name := text[groups[2]:groups[3]]
		withQuotes := text[groups[4]:groups[5]]
		value := strings.Trim(withQuotes, `"'`)
		if value == "" || isReference(name, value) || !isSecret(name) {
			continue
		}
		start := groups[4] + strings.Index(withQuotes, value)
		masked.WriteString(text[end:start] + hidden + lineBreaks(value))
		end = start + len(value)
	}
	return masked.String() + text[end:]
}

func lineBreaks(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }

// isReference reports whether a value only names the variable that holds the secret.
func isReference(name, value string) bool {
	return strings.HasPrefix(strings.TrimPrefix(value, "Bearer "), "${") || strings.HasSuffix(name, "_env_var")
}

func isSecret(name string) bool {
	lower := strings.ToLower(name)
	switch lower {
	case "authorization", "bearer", "basic", "cookie", "apikeyhelper", "?key", "&key", "?sig", "&sig":
		return true
	case "://", "-u", "--user", "-p": // what follows a user's name there
		return true
	}
	return strings.HasSuffix(lower, "_headers") ||
		strings.HasSuffix(lower, "webhook") ||
		credential.SecretName(strings.TrimLeft(name, "-"))
}
