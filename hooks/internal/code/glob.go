package code

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Matches reports whether a path within the project matches one of the globs. As in .gitignore, a glob with
// no slash matches at any depth, ** spans folders, and a folder's name matches all that it holds.
func Matches(globs []string, relative string) bool {
	parts := strings.Split(filepath.ToSlash(relative), "/")
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = strings.TrimSuffix(glob, "/")
		if glob == "" {
			return false
		}
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		glob = strings.TrimPrefix(path.Clean(glob), "/")
		return matchParts(strings.Split(glob, "/"), parts)
	})
}

func matchParts(glob, parts []string) bool {
	switch {
	case len(glob) == 0:
		return true
	case len(parts) == 0:
		return false
	case glob[0] == "**":
		return matchParts(glob[1:], parts) || matchParts(glob, parts[1:])
	}
	matched, _ := path.Match(glob[0], parts[0]) // a malformed glob matches nothing
	return matched && matchParts(glob[1:], parts[1:])
}
