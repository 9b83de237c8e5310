package lint

import (
	"slices"
	"sort"
	"strings"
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
	// Lines that only one text has can match nothing. Without them, even a rewrite leaves few differences to search.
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
		bare[i] = strings.TrimPrefix(strings.TrimRight(line, "\r\n"), "\uFEFF")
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

// A trail is a way through both texts, as far as it has come.
type trail struct {
	end      pair
	matched  int // equal lines just before the end
	previous *trail
}

// commonLines finds a longest common subsequence by Myers's algorithm. Past a limit on the differences, which bounds
// its memory, it returns the matches of the trail that came furthest.
func commonLines(a, b []string) []pair {
	const maxDifferences = 1500
	follow := func(previous *trail, at pair) *trail {
		t := &trail{end: at, previous: previous}
		for t.end.before < len(a) && t.end.after < len(b) && a[t.end.before] == b[t.end.after] {
			t.end = pair{t.end.before + 1, t.end.after + 1}
			t.matched++
		}
		return t
	}
	// After n differences, trails[i] is the furthest trail that dropped i lines of a and n-i lines of b.
	trails := []*trail{follow(nil, pair{})}
	for range maxDifferences {
		done := slices.IndexFunc(trails, func(t *trail) bool { return t.end.before >= len(a) && t.end.after >= len(b) })
		if done >= 0 {
			return trails[done].matches()
		}
		next := make([]*trail, len(trails)+1)
		for i := range next {
			if i == 0 || i < len(trails) && trails[i-1].end.before < trails[i].end.before {
				next[i] = follow(trails[i], pair{trails[i].end.before, trails[i].end.after + 1})
			} else {
				next[i] = follow(trails[i-1], pair{trails[i-1].end.before + 1, trails[i-1].end.after})
			}
		}
		trails = next
	}
	return slices.MaxFunc(trails, func(s, t *trail) int {
		return s.end.before + s.end.after - t.end.before - t.end.after
	}).matches()
}

func (t *trail) matches() (pairs []pair) {
	for ; t != nil; t = t.previous {
		for back := 1; back <= t.matched; back++ {
			pairs = append(pairs, pair{t.end.before - back, t.end.after - back})
		}
	}
	slices.Reverse(pairs)
	return pairs
}

// commonEnds counts the equal lines at the start of two texts, and then those at the end.
func commonEnds(a, b []string) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// A place is the same in both texts: a shared line, or the changed lines just before it.
type place struct {
	keptBefore int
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
