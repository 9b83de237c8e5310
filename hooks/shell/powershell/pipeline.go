package powershell

import (
	"regexp"
	"strings"
	"sync"

	"playbook/hooks/shell"
	"playbook/internal/lazy"
)

// pipedItem stands for $_, which holds what is piped to a script block.
const pipedItem = "$( cat )"

// expression spells a statement that starts with a value. PowerShell prints it, but an operator may hide a secret.
func expression(words []string) []string {
	if len(words) == 1 || len(words) > 1 && strings.EqualFold(words[1], "-join") {
		return []string{"echo", words[0]}
	}
	return append([]string{":"}, words...)
}

func isFilter(name string) bool { return shell.Among(strings.ToLower(name), "where-object where ?") }

var (
	comparison = lazy.Pattern(`(?i)-[ci]?(match|like|eq)\s+('[^']*'|"[^"]*"|[\w*]+)`)
	negation   = lazy.Pattern(`(?i)-not\b|!`)
)

// filter spells Where-Object as grep, so that a search for a harmless name is told from one for a secret.
func filter(source string) []string {
	comparisons := comparison().FindAllStringSubmatch(source, -1)
	if comparisons == nil || negation().MatchString(source) {
		return []string{"cat"}
	}
	words := []string{"grep", "-iE"}
	for _, match := range comparisons {
		pattern := strings.Trim(match[2], `'"`)
		if strings.EqualFold(match[1], "like") {
			pattern = strings.ReplaceAll(strings.Trim(pattern, "*"), "*", ".*")
		}
		words = append(words, "-e", quote(pattern))
	}
	return words
}

var evaluation = sync.OnceValue(func() *regexp.Regexp {
	const text = `'((?:[^']|'')*)'|"((?:[^"\x60]|\x60.)*)"`
	return regexp.MustCompile(`(?is)^(?:iex|invoke-expression) +(?:-c\w* +)?(?:` + text + `)`)
})

// takeEvaluated moves past Invoke-Expression with a literal string, and respells the code in that string.
func (r *reader) takeEvaluated() (code string, ok bool) {
	// This spares most commands the pattern.
	if !r.isAt("iI") {
		return "", false
	}
	match := evaluation().FindStringSubmatch(r.rest)
	// The output of a subexpression is code too, which eval stands for.
	if match == nil || strings.Contains(match[2], "$(") {
		return "", false
	}
	r.take(match[0])
	singleQuoted := strings.ReplaceAll(match[1], "''", "'")
	doubleQuoted := strings.NewReplacer("`n", "\n", "``", "`", "`", "").Replace(match[2])
	inner := reader{rest: singleQuoted + doubleQuoted, depth: r.depth}
	return inner.statements(""), true
}
