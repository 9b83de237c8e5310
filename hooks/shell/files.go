package shell

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxVisited bounds the folder entries that one pattern or walk looks at.
const maxVisited = 20_000

// Files returns the absolute paths that a word names. It matches a pattern against the disk,
// and follows a word that find or ls would fill. A literal path need not exist.
func (c *Command) Files(word Word) []string {
	if s := c.script; s != nil && (word.Glob || word.Text == Unknown) {
		if s.lookups++; s.overruns(s.lookups > 20) {
			return nil
		}
	}
	if word.Text == Unknown {
		return listed(word.From)
	}
	path := c.Path(word)
	switch {
	case path == "":
		return nil
	case word.Glob:
		return glob(path)
	}
	return []string{path}
}

func glob(pattern string) []string {
	root := filepath.VolumeName(pattern) + string(filepath.Separator)
	paths, visited := []string{root}, 0
	for part := range strings.SplitSeq(strings.TrimPrefix(pattern, root), string(filepath.Separator)) {
		var next []string
		for _, dir := range paths {
			if !hasWildcard(part) {
				next = append(next, filepath.Join(dir, part))
				continue
			}
			if visited > maxVisited {
				break
			}
			entries, _ := os.ReadDir(dir)
			visited += len(entries) + 1
			for _, entry := range entries {
				if MatchName(part, entry.Name()) {
					next = append(next, filepath.Join(dir, entry.Name()))
				}
			}
		}
		paths = next
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		_, err := os.Lstat(path)
		return err != nil
	})
}

// MatchName matches one path element as the shell does: a wildcard does not match a leading dot.
func MatchName(pattern, name string) bool {
	return (!strings.HasPrefix(name, ".") || strings.HasPrefix(pattern, ".")) && Match(pattern, name)
}

// Match reports whether text matches a wildcard pattern in which * also matches a slash.
func Match(pattern, text string) bool {
	pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, "[!", "[^"), "/", "\x01")
	matched, _ := filepath.Match(pattern, strings.ReplaceAll(text, "/", "\x01"))
	return matched
}

// Walk visits the entries under root, shallow ones first, up to a bound. It does not enter dependency folders.
// visit returns whether to enter a folder.
func Walk(root string, visit func(path string, entry fs.DirEntry, depth int) bool) {
	level, visited := []string{root}, 0
	for depth := 1; len(level) > 0; depth++ {
		var next []string
		for _, dir := range level {
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				path := filepath.Join(dir, entry.Name())
				if visit(path, entry, depth) && entry.IsDir() && !Among(entry.Name(), ".git node_modules .venv venv site-packages __pycache__") {
					next = append(next, path)
				}
			}
			if visited += len(entries) + 1; visited > maxVisited {
				return
			}
		}
		level = next
	}
}
