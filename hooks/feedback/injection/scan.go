package injection

import (
	"iter"
	"strings"
)

const (
	maxScanBytes = 4 << 20
	maxFindings  = 50
)

type finding struct {
	*rule
	match      string // in lower case
	line       string
	lineNumber int
}

// findings yields the places in text that give an agent orders.
func findings(text string) iter.Seq[finding] {
	text = text[:min(len(text), maxScanBytes)]
	return func(yield func(finding) bool) {
		lower := lowerASCII(text)
		count := 0
		report := func(broken *rule, start, end int) bool {
			count++
			line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:start], '\n')+1:], "\n")
			return yield(finding{broken, lower[start:end], line, strings.Count(text[:start], "\n") + 1}) && count < maxFindings
		}
		if start, end := tagRun(text); start >= 0 && !report(&hiddenText, start, end) {
			return
		}
		for start, end := next(lower, 0); start < end; start, end = next(lower, end) {
			broken, phrase := opening(lower[start:end])
			if broken == nil {
				continue
			}
			// The window keeps a phrase together, and the scan linear.
			const window = 400
			if stop := phrase(lower[:min(start+window, len(lower))], start); stop >= 0 && !isExample(lower[:start]) && !report(broken, start, stop) {
				return
			}
		}
	}
}

// isExample reports whether the text that follows is quoted as an example, as in an article about injection.
func isExample(before string) bool {
	lead := strings.TrimRight(before, "\"'`“‘")
	if len(lead) == len(before) {
		return false
	}
	lead = strings.TrimRight(lead, " ,:(")
	for _, marker := range []string{"such as", " like", "e.g.", "for example", "phrase"} {
		if strings.HasSuffix(lead, marker) {
			return true
		}
	}
	return false
}

// tagRun finds a run of Unicode tag characters, which models read and people cannot see. It is longer than a flag emoji's.
func tagRun(text string) (start, end int) {
	const prefix, size, minLength = "\xf3\xa0", 4, 12
	for {
		found := strings.Index(text[end:], prefix)
		if found < 0 {
			return -1, -1
		}
		start = end + found
		for end = start; end < len(text) && strings.HasPrefix(text[end:], prefix); {
			end = min(end+size, len(text))
		}
		if end-start >= minLength*size {
			return start, end
		}
	}
}
