package content

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// describe words files of one kind, as in "3 commands (commands/*.md)".
func describe(files []leftOutFile) string {
	const maxPlaces = 6
	depth := func(f leftOutFile) string { return fmt.Sprint(strings.Count(f.path, "/")) }
	// A few files are named one by one. More are grouped by their top folder and depth, and failing that by depth.
	places := groupBy(files, func(f leftOutFile) string { return f.path })
	if len(places) > maxPlaces/2 {
		places = groupBy(files, func(f leftOutFile) string { return depth(f) + strings.Split(f.path, "/")[0] })
	}
	if len(places) > maxPlaces {
		places = groupBy(files, depth)
	}
	slices.SortStableFunc(places, func(a, b []leftOutFile) int { return cmp.Compare(len(b), len(a)) })
	var patterns []string
	for _, place := range places {
		patterns = append(patterns, commonPattern(place))
	}
	noun := files[0].kind.many
	if len(files) == 1 {
		noun = files[0].kind.one
	}
	return fmt.Sprintf("%d %s (%s)", len(files), noun, strings.Join(patterns, ", "))
}

// commonPattern puts a * wherever paths of one depth differ.
func commonPattern(files []leftOutFile) string {
	pattern := strings.Split(files[0].path, "/")
	for _, f := range files[1:] {
		for i, step := range strings.Split(f.path, "/") {
			if step == pattern[i] {
				continue
			}
			if extension := filepath.Ext(step); i == len(pattern)-1 && extension == filepath.Ext(pattern[i]) {
				pattern[i] = "*" + extension
			} else {
				pattern[i] = "*"
			}
		}
	}
	return strings.Join(pattern, "/")
}

// groupBy keeps the groups in the order of their first files.
func groupBy(files []leftOutFile, keyOf func(leftOutFile) string) (groups [][]leftOutFile) {
	index := map[string]int{}
	for _, f := range files {
		key := keyOf(f)
		if _, known := index[key]; !known {
			index[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], f)
	}
	return groups
}
