package shell

import (
	"cmp"
	"strings"
	"time"
)

// These limits bound the time and memory that any command line can take.
const (
	maxDepth     = 100
	maxSteps     = 10_000
	maxWords     = 10_000
	maxRedirects = 100
	maxExpanded  = 3 * MaxSize
	maxSyntax    = 40_000 // see syntaxCost
)

// budget is what a command line has used of the limits, and the first that it broke.
type budget struct {
	depth, steps, words, expanded, syntax int
	err                                   error
}

// within reports whether the walk may go on, given that used must not pass limit.
func (b *budget) within(used, limit int) bool {
	if used > limit {
		b.err = cmp.Or(b.err, ErrTooLarge)
	}
	return b.err == nil
}

// spend counts bytes of expanded text.
func (b *budget) spend(bytes int) bool {
	b.expanded += bytes
	return b.within(b.expanded, maxExpanded)
}

// keep counts words that stay in memory. Each letter of a cluster such as -rf becomes an option of its own.
func (b *budget) keep(words []Word) bool {
	for _, word := range words {
		b.words++
		if strings.HasPrefix(word.Text, "-") && !strings.HasPrefix(word.Text, "--") {
			b.words += min(len(word.Text), longestCluster) / 2
		}
	}
	return b.within(b.words, maxWords)
}

// isLow reports whether loops and functions are to be walked once only, so that the rest of the line still fits.
func (b *budget) isLow() bool { return b.steps > maxSteps/2 || b.words > maxWords/2 }

// enter counts a step and a level. When it returns true, the caller must leave.
func (b *budget) enter() bool {
	if b.depth >= maxDepth {
		b.err = cmp.Or(b.err, ErrTooDeep)
	}
	b.steps++
	if b.within(b.steps, maxSteps) {
		b.depth++
	}
	return b.err == nil
}

func (b *budget) leave() { b.depth-- }

// maxTime bounds the disk and git work that all guards spend on one command line, well inside a hook's timeout.
const maxTime = 6 * time.Second

// TimedOut reports whether work on the commands must stop, and then Err is set.
// Only a long line times out, so that a slow git alone refuses nothing.
func (s *Script) TimedOut() bool {
	if len(s.Commands) > 100 {
		s.checkTime()
	}
	return s.Err != nil
}

// allowsLookup counts a search of the disk. A line with many of them can time out too.
func (s *Script) allowsLookup() bool {
	s.lookups++
	if s.lookups > 20 {
		s.checkTime()
	}
	return s.Err == nil
}

func (s *Script) checkTime() {
	if time.Since(s.parsed) > maxTime {
		s.Commands = nil
		s.Err = ErrTooLarge
	}
}
