package receipt

import (
	"path/filepath"
	"strings"

	"playbook/internal/fsutil"
)

// sourceAnywhere spells a local source for a committed receipt: the same from every worktree, and without the user's name.
func (s Store) sourceAnywhere(location string) string {
	if !s.Committed || !filepath.IsAbs(location) {
		return location
	}
	for _, top := range []string{s.Base, s.Main} {
		if rest, inside := fsutil.Within(top, location); inside {
			return "./" + filepath.ToSlash(rest)
		}
	}
	_, projectAtHome := fsutil.Within(s.Home, s.Main)
	if rest, atHome := fsutil.Within(s.Home, location); atHome && !projectAtHome {
		return "~/" + filepath.ToSlash(rest)
	}
	if rest, err := filepath.Rel(s.Main, location); err == nil {
		return filepath.ToSlash(rest)
	}
	return location // on another drive
}

// sourceHere undoes sourceAnywhere.
func (s Store) sourceHere(location string) string {
	switch start, _, _ := strings.Cut(location, "/"); {
	case !s.Committed:
	case start == ".":
		return filepath.Join(s.Base, location)
	case start == "..":
		return filepath.Join(s.Main, location)
	case start == "~":
		return filepath.Join(s.Home, location[1:])
	}
	return location
}
