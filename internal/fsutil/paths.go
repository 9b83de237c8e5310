package fsutil

import (
	"os"
	"path/filepath"
	"strings"
)

// Within reports whether path is dir or lies under it, and gives the rest. Both are clean.
func Within(dir, path string) (rest string, inside bool) {
	const separator = string(os.PathSeparator)
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(dir, separator))
	if !found || dir == "" {
		return "", false
	}
	if rest != "" && !os.IsPathSeparator(rest[0]) {
		return "", false
	}
	return strings.TrimPrefix(rest, separator), true
}

// Contains is Within for callers that do not need the rest.
func Contains(dir, path string) bool {
	_, inside := Within(dir, path)
	return inside
}

// Stem is a file's name without its folder and its extension.
func Stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// SamePlace reports whether two paths lead to one place, which need not exist.
func SamePlace(a, b string) bool { return a == b || Real(a) == Real(b) }

// InRealFolder follows the links that lead to a path's folder, and not the path itself if it is one.
func InRealFolder(path string) string {
	return filepath.Join(Real(filepath.Dir(path)), filepath.Base(path))
}
