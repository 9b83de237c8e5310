package injection

import (
	"iter"
	"strings"
)

const (
	maxScanBytes = 4 << 20
	maxFindings  = 50
	// maxPhraseBytes keeps a phrase together, and the scan linear.
	maxPhraseBytes = 400
)

type finding struct {
	rule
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
		report := func(broken rule, start, end int) (more bool) {
			count++
			lineStart := strings.LastIndexByte(text[:start], '\n') + 1
			line, _, _ := strings.Cut(text[lineStart:], "\n")
			lineNumber := strings.Count(text[:start], "\n") + 1
			return yield(finding{broken, lower[start:end], line, lineNumber}) && count < maxFindings
		}
		if start, end, found := tagRun(text); found && !report(hiddenText, start, end) {
			return
		}
		phrases := phrasesByFirstWord()
		for start, end := nextToken(lower, 0); start < end; start, end = nextToken(lower, end) {
			phrase, ok := phrases[lower[start:end]]
			if !ok {
				continue
			}
			match := phrase.matcher()
			phraseEnd := match(lower[:min(start+maxPhraseBytes, len(lower))], start)
			if phraseEnd == noMatch || isExample(lower[:start]) {
				continue
			}
			if !report(phrase.rule, start, phraseEnd) {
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

// tagRun finds a run of Unicode tag characters, which models read and people cannot see.
func tagRun(text string) (start, end int, found bool) {
	const (
		prefix  = "\xf3\xa0" // how each one starts in UTF-8
		size    = 4
		minTags = 12 // more than a flag emoji has
	)
	for {
		offset := strings.Index(text[end:], prefix)
		if offset < 0 {
			return 0, 0, false
		}
		start = end + offset
		end = start
		for strings.HasPrefix(text[end:], prefix) {
			end = min(end+size, len(text))
		}
		if end-start >= minTags*size {
			return start, end, true
		}
	}
}
