package markdown

import "strings"

// Segment is a stretch of a line of prose.
type Segment struct {
	Text string
	Code bool // a code span, with its backticks
	// Unsure means that an earlier backtick is still open, so a later line decides whether this is code.
	Unsure bool
}

// Spans finds the code spans of one paragraph, which may run from one line to the next.
type Spans struct {
	open int // the length of the run of backticks that has no match so far
}

// Next cuts up the paragraph's next line.
func (s *Spans) Next(line string) (segments []Segment) {
	for line != "" {
		if s.open > 0 {
			end := afterRun(line, s.open)
			if end < 0 {
				return append(segments, Segment{Text: line, Unsure: true})
			}
			segments = append(segments, Segment{Text: line[:end], Code: true})
			line = line[end:]
			s.open = 0
			continue
		}
		start := firstBacktick(line)
		if start < 0 {
			return append(segments, Segment{Text: line})
		}
		rest := strings.TrimLeft(line[start:], "`")
		s.open = len(line) - start - len(rest)
		opening := line[start : start+s.open]
		segments = append(segments, Segment{Text: line[:start]}, Segment{Text: opening, Code: true})
		line = rest
	}
	return segments
}

// firstBacktick is the index of the first one that no backslash escapes, or -1.
func firstBacktick(text string) int {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '`':
			return i
		}
	}
	return -1
}

// afterRun is the index past the first run of exactly so many backticks, or -1.
func afterRun(text string, length int) int {
	run := 0
	for i := range len(text) + 1 {
		switch {
		case i < len(text) && text[i] == '`':
			run++
		case run == length:
			return i
		default:
			run = 0
		}
	}
	return -1
}
