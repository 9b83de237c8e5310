package fault

import (
	"cmp"
	"slices"
	"strings"
)

// Nearest is the candidate that the fewest edits turn name into, or "" when there are none.
func Nearest(name string, candidates []string) string {
	if len(candidates) == 0 {
		return ""
	}
	return slices.MinFunc(candidates, func(a, b string) int { return cmp.Compare(distance(name, a), distance(name, b)) })
}

// distance is the Levenshtein distance, whatever the letter case.
func distance(from, to string) int {
	target := []rune(strings.ToLower(to))
	row := make([]int, len(target)+1)
	for i := range row {
		row[i] = i
	}
	for _, have := range strings.ToLower(from) {
		diagonal := row[0]
		row[0]++
		for i, want := range target {
			if have != want {
				diagonal++
			}
			diagonal, row[i+1] = row[i+1], min(diagonal, row[i]+1, row[i+1]+1)
		}
	}
	return row[len(target)]
}
