package fsutil

import (
	"os"
	"path/filepath"
	"slices"
)

// maxCompareDepth ends a comparison that a link leads in a circle.
const maxCompareDepth = 32

// SameContent reports whether two files or folders hold the same bytes, litter apart. It follows links, and stops at
// the first difference.
func SameContent(a, b string) bool { return sameContent(a, b, 0) }

func sameContent(a, b string, depth int) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	switch {
	case errA != nil || errB != nil || depth > maxCompareDepth:
		return false
	case os.SameFile(first, second):
		return true
	case first.Mode().IsRegular() && second.Mode().IsRegular():
		return first.Size() == second.Size() && sameBytes(a, b)
	case !first.IsDir() || !second.IsDir():
		return false
	}
	names := namesIn(a)
	differs := func(name string) bool {
		return !sameContent(filepath.Join(a, name), filepath.Join(b, name), depth+1)
	}
	return names != nil && slices.Equal(names, namesIn(b)) && !slices.ContainsFunc(names, differs)
}

// namesIn returns nil for a folder that cannot be read.
func namesIn(dir string) []string {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil
	}
	names := []string{}
	for _, entry := range entries {
		if !IsLitter(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}
