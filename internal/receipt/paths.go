package receipt

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/fsutil"
)

// A stored receipt spells its paths so that they hold after the home folder or the project has moved.

func (s Store) storedPath(path string) string {
	if rest, inside := fsutil.Within(s.Base, path); inside && rest != "" {
		return filepath.ToSlash(rest)
	}
	return path
}

func (s Store) loadedPath(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.Base, path)
}

// storedSource spells a local source for a committed receipt: alike in every worktree, and without the user's name.
func (s Store) storedSource(location string) string {
	if !s.Committed || !filepath.IsAbs(location) {
		return location
	}
	for _, top := range []string{s.Base, s.Main} {
		if rest, inside := fsutil.Within(top, location); inside {
			return "./" + filepath.ToSlash(rest)
		}
	}
	if rest, atHome := fsutil.Within(s.Home, location); atHome && !fsutil.Contains(s.Home, s.Main) {
		return "~/" + filepath.ToSlash(rest)
	}
	if rest, err := filepath.Rel(s.Main, location); err == nil {
		return filepath.ToSlash(rest)
	}
	return location // on another drive
}

func (s Store) loadedSource(location string) string {
	if !s.Committed {
		return location
	}
	start, rest, _ := strings.Cut(location, "/")
	switch start {
	case ".":
		return filepath.Join(s.Base, rest)
	case "..":
		return filepath.Join(s.Main, location)
	case "~":
		return filepath.Join(s.Home, rest)
	}
	return location
}

// withPaths returns a copy of the receipt with every path converted.
func (r Receipt) withPaths(convert func(string) string) Receipt {
	r.Records = converted(r.Records, convert, func(x *Record) *string { return &x.Path })
	r.Created = converted(r.Created, convert, func(x *string) *string { return x })
	r.Removed = converted(r.Removed, convert, func(x *string) *string { return x })
	r.Files = converted(r.Files, convert, func(x *SharedFile) *string { return &x.Path })
	r.Containers = converted(r.Containers, convert, func(x *Container) *string { return &x.Path })
	r.SetAside = converted(r.SetAside, convert, func(x *SetAside) *string { return &x.Path })
	if r.Overlays != "" {
		r.Overlays = convert(r.Overlays)
	}
	r.Folders = maps.Clone(r.Folders)
	for name, folder := range r.Folders {
		if folder.Dir != "" {
			folder.Dir = convert(folder.Dir)
			r.Folders[name] = folder
		}
	}
	return r
}

// converted returns nil for an empty list, so that a loaded receipt equals a planned one that says the same.
func converted[T any](values []T, convert func(string) string, pathOf func(*T) *string) []T {
	if len(values) == 0 {
		return nil
	}
	values = slices.Clone(values)
	for i := range values {
		path := pathOf(&values[i])
		*path = convert(*path)
	}
	return values
}
