package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"playbook/hooks/internal/process"
)

// A finding is one problem that a tool reports.
type finding struct {
	line    int    // from 1; 0 where the tool names none
	problem string // the rule and the message, by which it is recognised in another text
	shown   string // what the agent is told
	fatal   bool   // it keeps the tool from seeing other problems, as a syntax error does
}

// newFinding words a built-in tool's finding. The fix may be empty.
func newFinding(line int, rule, message, fix string) finding {
	f := finding{line: line, problem: strings.TrimSpace(rule + " " + message)}
	f.shown = fmt.Sprintf("line %d: %s", line, f.problem)
	if fix != "" {
		f.shown += " (fix: " + fix + ")"
	}
	return f
}

func list(findings []finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, f.shown)
	}
	return process.FirstLines(strings.Join(lines, "\n"), maxLines)
}

// added returns the findings after an edit that none from before it accounts for.
func added(old, current []finding, edit alignment) []finding {
	old = withoutNumbers(old)
	current = withoutNumbers(current)
	wasUnreadable := slices.ContainsFunc(old, func(f finding) bool { return f.fatal })

	// The same problem on the same line, wherever that now is, or on a line that replaced it.
	old, current = cancel(old, current,
		func(f finding) place { return edit.placeBefore(f.line - 1) },
		func(f finding) place { return edit.placeAfter(f.line - 1) })
	// The same problem in code that was moved.
	old, current = cancel(old, current,
		func(f finding) string { return trimmedLine(edit.before, f.line) },
		func(f finding) string { return trimmedLine(edit.after, f.line) })
	// A problem of a whole file or block is reported at its edge, so it can leave a line that is still there.
	_, current = cancel(old, current,
		func(f finding) bool { return !edit.placeBefore(f.line - 1).changed },
		func(finding) bool { return true })

	if wasUnreadable {
		return slices.DeleteFunc(current, func(f finding) bool { return !edit.placeAfter(f.line - 1).changed })
	}
	return current
}

// withoutNumbers blanks the positions and counts in messages, which change while the problem stays.
func withoutNumbers(findings []finding) []finding {
	number := regexp.MustCompile(` *\b\d+\b *`)
	findings = slices.Clone(findings)
	for i := range findings {
		findings[i].problem = number.ReplaceAllString(findings[i].problem, "#")
	}
	return findings
}

// cancel pairs off findings that have the same problem and trait, and returns the rest of each list.
func cancel[T comparable](old, current []finding, oldTrait, currentTrait func(finding) T) ([]finding, []finding) {
	type key struct {
		problem string
		trait   T
	}
	unpaired := map[key]int{}
	for _, f := range old {
		unpaired[key{f.problem, oldTrait(f)}]++
	}
	var oldRest, currentRest []finding
	for _, f := range current {
		k := key{f.problem, currentTrait(f)}
		if unpaired[k] > 0 {
			unpaired[k]--
		} else {
			currentRest = append(currentRest, f)
		}
	}
	for _, f := range old {
		k := key{f.problem, oldTrait(f)}
		if unpaired[k] > 0 {
			unpaired[k]--
			oldRest = append(oldRest, f)
		}
	}
	return oldRest, currentRest
}

func trimmedLine(lines []string, number int) string {
	if number < 1 || number > len(lines) {
		return ""
	}
	return strings.TrimSpace(lines[number-1])
}
