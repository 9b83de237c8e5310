package lint

import (
	"slices"
	"sort"
	"strings"

	"playbook/hooks/internal/code"
)

// An alignment says which lines two texts share. Lines are counted from 0.
type alignment struct {
	before, after []string
	kept          []pair // in order
}

// A pair is one line's index in each text.
type pair struct{ before, after int }

func splitLines(text string) []string { return slices.Collect(strings.Lines(text)) }

// align takes no notice of line ends or a byte order mark, which a harness may change without the agent's knowledge.
func align(before, after string) alignment {
	a := alignment{before: splitLines(before), after: splitLines(after)}
	old := withoutEnds(a.before)
	current := withoutEnds(a.after)
	// Lines that only one text has can match nothing. Without them, even a rewrite stays within maxDifferences.
	oldShared, oldIndex := shared(old, current)
	currentShared, currentIndex := shared(current, old)
	for _, p := range commonLines(oldShared, currentShared) {
		a.kept = append(a.kept, pair{oldIndex[p.before], currentIndex[p.after]})
	}
	return a
}

func withoutEnds(lines []string) []string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = strings.TrimSuffix(code.Plain(line), "\n")
	}
	return bare
}

// shared returns the lines that the other text has too, and the index of each.
func shared(lines, other []string) (found []string, index []int) {
	inOther := make(map[string]bool, len(other))
	for _, line := range other {
		inOther[line] = true
	}
	for i, line := range lines {
		if inOther[line] {
			found = append(found, line)
			index = append(index, i)
		}
	}
	return found, index
}

// A place is a position that means the same in both texts: a shared line, or the changed lines just before it.
type place struct {
	keptBefore int // how many shared lines come before it
	changed    bool
}

func (a alignment) placeBefore(line int) place {
	return a.place(line, func(p pair) int { return p.before })
}

func (a alignment) placeAfter(line int) place {
	return a.place(line, func(p pair) int { return p.after })
}

func (a alignment) place(line int, side func(pair) int) place {
	at, isKept := sort.Find(len(a.kept), func(i int) int { return line - side(a.kept[i]) })
	return place{keptBefore: at, changed: !isKept}
}

// addedLines lists the lines that only the later text has.
func (a alignment) addedLines() (lines []string) {
	for i, line := range a.after {
		if a.placeAfter(i).changed {
			lines = append(lines, line)
		}
	}
	return lines
}

// lineBefore returns the line of the earlier text that a line of the later one is, or takes the place of.
func (a alignment) lineBefore(line int) int {
	at := a.placeAfter(line)
	switch {
	case !at.changed:
		return a.kept[at.keptBefore].before
	case at.keptBefore == 0:
		return 0
	}
	return a.kept[at.keptBefore-1].before + 1
}
