package lint

import (
	"cmp"
	"slices"
)

// maxDifferences bounds the memory of commonLines, which grows with its square.
const maxDifferences = 1500

// A trail is a way through both texts that drops a line of one at each difference.
type trail struct {
	end      pair
	matched  int    // equal lines just before the end
	previous *trail // the way up to the last difference
}

// commonLines finds a longest common subsequence by Myers's algorithm. Past maxDifferences, it returns the matches of
// the trail that came furthest.
//
// go-udiff cannot do this job. Its lcs package gives up after 100 differences, which an edit that adds two long blocks
// has, and then calls the lines between them changed: the guard would take those for the agent's own.
// Its myers package is deprecated, and has no bound on memory.
func commonLines(a, b []string) []pair {
	follow := func(previous *trail, at pair) *trail {
		t := &trail{end: at, previous: previous}
		for t.end.before < len(a) && t.end.after < len(b) && a[t.end.before] == b[t.end.after] {
			t.end = pair{t.end.before + 1, t.end.after + 1}
			t.matched++
		}
		return t
	}
	dropFromA := func(t *trail) *trail { return follow(t, pair{t.end.before + 1, t.end.after}) }
	dropFromB := func(t *trail) *trail { return follow(t, pair{t.end.before, t.end.after + 1}) }
	isComplete := func(t *trail) bool { return t.end.before >= len(a) && t.end.after >= len(b) }

	// After n differences, trails[i] is the furthest trail that dropped i lines of a and n-i lines of b.
	trails := []*trail{follow(nil, pair{})}
	for n := range maxDifferences {
		if i := slices.IndexFunc(trails, isComplete); i >= 0 {
			return trails[i].matches()
		}
		next := []*trail{dropFromB(trails[0])}
		for i := 1; i <= n; i++ {
			if trails[i-1].end.before < trails[i].end.before {
				next = append(next, dropFromB(trails[i]))
			} else {
				next = append(next, dropFromA(trails[i-1]))
			}
		}
		trails = append(next, dropFromA(trails[n]))
	}
	furthest := slices.MaxFunc(trails, func(s, t *trail) int {
		return cmp.Compare(s.end.before+s.end.after, t.end.before+t.end.after)
	})
	return furthest.matches()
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
