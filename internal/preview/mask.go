package preview

import (
	"regexp"
	"strings"
	"sync"

	"playbook/hooks/credential"
)

const hidden = "***"

// setting matches a name and its quoted value: a key of JSON or TOML, or an option and the argument after it.
var setting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([\w.-]+)(["']?[ \t]*[:=]\s*)("""(?s:.*?)"""|'''(?s:.*?)'''|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')|(--[\w-]+)(["']\s*,\s*)("(?:[^"\\\n]|\\.)*"|'[^'\n]*')`)
})

// assignment matches NAME=value, --option=value and a bearer token, as they stand in commands, addresses and text.
var assignment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([\w-]+)(=)([^\s"'&\\]+)|(Bearer|Basic)( )([\w.~+/-]*[0-9=][\w.~+/=-]*)`)
})

// argument matches a header that a command sends, and an option with a value after a space. A digit tells that from prose.
var argument = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:-H|--header) \\?["']([\w-]+)(: ?)([^"'$\\\n]+)\\?["']|(--[\w-]+)( \\?["']?)((?:\w[\w.~+/=-]*)?[0-9][^\s"'\\;]*)`)
})

// login matches the user and password that curl is given.
var login = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\bcurl (?:[^\n|;]* )?(?:-u ?|--user )\\?["']?[^\s:"']+:)[^\s"'$\\][^\s"'\\]*`)
})

// Mask hides the values of secrets: those that look like one, and those whose name says so.
func Mask(text string) string {
	for _, pattern := range []*regexp.Regexp{setting(), assignment(), argument()} {
		text = maskMatches(text, pattern)
	}
	return credential.Mask(login().ReplaceAllString(text, "${1}"+hidden))
}

// MaskCredentials hides only what looks like a credential, for code that is being reviewed: a name must not hide a command.
func MaskCredentials(text string) string { return credential.Mask(text) }

// maskMatches takes a pattern of two alternatives, each with a name, a separator and a value.
func maskMatches(text string, pattern *regexp.Regexp) string {
	var masked strings.Builder
	end := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
		if at = at[2:]; at[0] < 0 {
			at = at[6:]
		}
		name, value := strings.TrimLeft(text[at[0]:at[1]], "-"), strings.Trim(text[at[4]:at[5]], `"'`)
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
	switch strings.ToLower(name) {
	case "authorization", "bearer", "basic", "cookie", "anthropic_custom_headers":
		return true
	}
	return credential.SecretName(name)
}
