package shell

import (
	"cmp"
	"runtime"
	"strings"
)

// The limits keep any command line within a few megabytes of memory.
const (
	maxDepth     = 100
	maxFrames    = 1000
	maxSteps     = 10_000
	maxWords     = 10_000
	maxRedirects = 100
	maxExpanded  = 3 * MaxSize
	maxTree      = 2 << 20 // bytes of syntax tree
)

// budget is what a command line has used of the limits, and the first that it broke.
type budget struct {
	depth, steps, words, expanded, tree int
	err                                 error
}

// within reports whether the walk may go on, given that used must not pass limit.
func (b *budget) within(used, limit int) bool {
	if used > limit {
		b.err = cmp.Or(b.err, ErrTooLarge)
	}
	return b.err == nil
}

func (b *budget) spend(bytes int) bool {
	b.expanded += bytes
	return b.within(b.expanded, maxExpanded)
}

// keep counts words that stay in memory. Each letter of a cluster such as -rf becomes an option of its own.
func (b *budget) keep(words []Word) bool {
	for _, word := range words {
		if b.words++; strings.HasPrefix(word.Text, "-") && !strings.HasPrefix(word.Text, "--") {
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
	if b.steps++; b.within(b.steps, maxSteps) {
		b.depth++
	}
	return b.err == nil
}

func (b *budget) leave() { b.depth-- }

// meteredReader feeds the parser until its stack or its tree outgrows the budget.
// Counting brackets or words beforehand would refuse heredocs that merely hold many.
type meteredReader struct {
	*budget
	text      *strings.Reader
	unchecked int
	allocated int
}

func (r *meteredReader) Read(buffer []byte) (int, error) {
	const chunk = 512
	if r.unchecked >= chunk {
		var caller [1]uintptr
		if runtime.Callers(maxFrames, caller[:]) > 0 {
			r.err = cmp.Or(r.err, ErrTooDeep)
		}
		now := smallAllocations()
		r.tree += now - cmp.Or(r.allocated, now)
		r.unchecked, r.allocated = 0, now
	}
	if !r.within(r.tree, maxTree) {
		return 0, r.err
	}
	n, err := r.text.Read(buffer[:min(len(buffer), chunk)])
	r.unchecked += n
	return n, err
}

// smallAllocations returns the bytes allocated so far in small objects: a tree's nodes, but not the text of a long literal.
func smallAllocations() (bytes int) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	for _, class := range stats.BySize {
		bytes += int(class.Size) * int(class.Mallocs)
	}
	return bytes
}
