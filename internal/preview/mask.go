package preview

import (
	"regexp"
	"strings"
	"sync"

	"playbook/internal/credential"
)

const hidden = "***"

// patterns each match a name and then its value.
var patterns = sync.OnceValue(func() (compiled []*regexp.Regexp) {
	const (
		quoted = `("""(?s:.*?)"""|'''(?s:.*?)'''|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')`
		word   = `([^\s"'&\\$][^\s"'&\\]*)`
	)
	for _, pattern := range []string{
		`([\w.-]+(?: [\w.-]+)*)["'][ \t]*[:=]\s*` + quoted,                    // a quoted key of JSON or TOML
		`([\w.-]+)[ \t]*[:=]\s*` + quoted,                                     // a bare one
		`(--[\w-]+)["']\s*,\s*` + quoted,                                      // an option in a list of arguments
		`([\w-]+)=\\"((?:[^"\\\n]|\\[^"])*)`,                                  // NAME="value" inside a string
		`([\w-]+)=` + word,                                                    // NAME=value
		`(--[\w-]+) \\?["']?((?:\w[\w.~+/=-]*)?[0-9][^\s"'\\;]*)`,             // --option value; a digit tells it from prose
		`(?:-H|--header)(?: |["'],\s*)\\?["']([\w-]+): ?([^"'$\\\n]+)\\?["']`, // a header that a command sends
		`([\w-]+)"?[ \t]*[:=][ \t]*([^\s"'&\\,{}\[\]$]*\d[^\s"'&\\,{}]*)`,     // an unquoted value that is no plain word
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

// MaskCredentials hides only what looks like a credential, for code that is being reviewed: a name must not hide a command.
func MaskCredentials(text string) string { return credential.Mask(text) }

func maskMatches(text string, pattern *regexp.Regexp) string {
	var masked strings.Builder
	end := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
		name, value := text[at[2]:at[3]], strings.Trim(text[at[4]:at[5]], `"'`)
		reference := strings.HasPrefix(strings.TrimPrefix(value, "Bearer "), "${") || strings.HasSuffix(name, "_env_var")
		if value != "" && !reference && isSecret(name) {
			start := at[4] + strings.Index(text[at[4]:at[5]], value)
			masked.WriteString(text[end:start] + hidden + strings.Repeat("\n", strings.Count(value, "\n")))
			end = start + len(value)
		}
	}
	return masked.String() + text[end:]
}

func isSecret(name string) bool {
	switch lower := strings.ToLower(name); lower {
	case "authorization", "bearer", "basic", "cookie", "apikeyhelper", "?key", "&key", "?sig", "&sig":
		return true
	case "://", "-u", "--user", "-p": // what follows a user's name there
		return true
	default:
		return strings.HasSuffix(lower, "_headers") || strings.HasSuffix(lower, "webhook") || credential.SecretName(strings.TrimLeft(name, "-"))
	}
}
