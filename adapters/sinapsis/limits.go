package sinapsis

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
)

const (
	maxAdvice = 500 // in UTF-16 units, as JavaScript counts
	domains   = `_default general git security operations quality nextjs react frontend database supabase auth
stripe billing prisma orm docker python deploy video content formacion contratos`
)

type patternSet struct{ inlineFlags, repeats, withheld, escapeOrClass, groupOpener *regexp.Regexp }

var patterns = sync.OnceValue(func() patternSet {
	return patternSet{
		inlineFlags: regexp.MustCompile(`\(\?[imsxu]+\)`),
		repeats:     regexp.MustCompile(`[+*{]\)?[+*{]`),
		withheld: regexp.MustCompile(`(?i)~/|\.\.[/\\]|/(etc|proc)/|%2e%2e|` +
			`</?(system|prompt)>|system:\s*you\s+are|ignore\s+(all|above|previous)\s+instructions`),
		escapeOrClass: regexp.MustCompile(`(?s)\\.|\[(\\.|[^\\\]])*\]`),
		groupOpener:   regexp.MustCompile(`\(\?(<?[=!]|<[A-Za-z_$][\w$]*>|:)`),
	}
})

// domain maps the names that seed files use to those that Sinapsis evaluates.
func domain(written string) string {
	written = strings.ToLower(strings.TrimSpace(written))
	renamed := map[string]string{
		"workflow-general": "operations", "testing": "quality",
		"web-development": "frontend", "saas-development": "stripe",
	}
	return cmp.Or(renamed[written], written)
}

// withoutInlineFlags drops groups like (?i), which JavaScript rejects. Sinapsis ignores letter case anyway.
func withoutInlineFlags(trigger string) string {
	return patterns().inlineFlags.ReplaceAllString(trigger, "")
}

// flaw says why Sinapsis would never show an instinct, or returns "".
func flaw(e entry) string {
	if found := patterns().repeats.FindString(e.Trigger); found != "" {
		return fmt.Sprintf("Sinapsis passes over a trigger that holds %q", found)
	}
	if problem := syntaxProblem(e.Trigger); problem != "" {
		return "its trigger is not a JavaScript regular expression: " + problem
	}
	if found := patterns().withheld.FindString(e.Advice); found != "" {
		return fmt.Sprintf("Sinapsis withholds advice that holds %q", found)
	}
	return ""
}

// syntaxProblem checks the trigger's structure, once what only JavaScript can spell has been made plain.
func syntaxProblem(trigger string) string {
	plain := patterns().groupOpener.ReplaceAllString(patterns().escapeOrClass.ReplaceAllString(trigger, "x"), "(")
	if strings.Contains(plain, "(?") {
		return "unknown kind of group"
	}
	_, err := syntax.Parse(plain, syntax.Perl)
	if failure, ok := errors.AsType[*syntax.Error](err); ok && failure.Code != syntax.ErrInvalidRepeatSize {
		return failure.Code.String()
	}
	return ""
}

// limits says in which ways Sinapsis shows less of an instinct than its file holds.
func limits(e entry) (found []string) {
	if length := len(utf16.Encode([]rune(e.Advice))); length > maxAdvice {
		found = append(found, fmt.Sprintf("only the first %d of its %d characters are shown", maxAdvice, length))
	}
	if e.Domain != "" && !slices.Contains(strings.Fields(domains), e.Domain) {
		const limit = `the domain %q is passed over in projects that Sinapsis has a context for; "general" never is`
		found = append(found, fmt.Sprintf(limit, e.Domain))
	}
	return found
}
