package fault

import (
	"slices"
	"strings"
)

// Nearest is the candidate that the fewest edits turn name into, or "" when there are none.
func Nearest(name string, candidates []string) string {
	if len(candidates) == 0 {
		return ""
	}
	return slices.MinFunc(candidates, func(a, b string) int { return distance(name, a) - distance(name, b) })
}

// distance is the Levenshtein distance, whatever the letter case.
func distance(from, to string) int {
	target := []rune(strings.ToLower(to))
	// row[i] is the distance from what has been read of from to the first i letters of the target.
	row := make([]int, len(target)+1)
	for i := range row {
		row[i] = i
	}
	for _, have := range strings.ToLower(from) {
		above := slices.Clone(row)
		row[0]++
		for i, want := range target {
			replaced := above[i]
			if have != want {
				replaced++
			}
			row[i+1] = min(replaced, row[i]+1, above[i+1]+1)
		}
	}
	return row[len(target)]
}
