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
	searchesDisk := word.Glob || word.Text == Unknown
	if searchesDisk && c.script != nil && !c.script.allowsLookup() {
		return nil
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
	paths := []string{root}
	visited := 0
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

// Walk visits the entries under root, shallow ones first, up to a bound. It does not enter dependency folders.
// visit returns whether to enter a folder.
func Walk(root string, visit func(path string, entry fs.DirEntry, depth int) bool) {
	const skipped = ".git node_modules .venv venv site-packages __pycache__"
	level := []string{root}
	visited := 0
	for depth := 1; len(level) > 0; depth++ {
		var next []string
		for _, dir := range level {
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				path := filepath.Join(dir, entry.Name())
				if visit(path, entry, depth) && entry.IsDir() && !Among(entry.Name(), skipped) {
					next = append(next, path)
				}
			}
			visited += len(entries) + 1
			if visited > maxVisited {
				return
			}
		}
		level = next
	}
}

// Path returns the absolute path, or pattern, that a word names; "" when it cannot be known.
func (c *Command) Path(word Word) string {
	const longestPath = 4096
	switch {
	case word.Text == "" || !word.Known() || len(word.Text)+len(c.Dir) > longestPath:
		return ""
	case filepath.IsAbs(word.Text) || word.Text[0] == '/':
		return c.container.onHost(filepath.Clean(word.Text))
	case c.Dir == "":
		return ""
	}
	return filepath.Join(c.Dir, word.Text)
}

// folder is Path for a working directory, which a pattern leaves unknown.
func (c *Command) folder(word Word) string {
	if word.Glob {
		return ""
	}
	if word.Text == "" {
		return c.Dir
	}
	return c.Path(word)
}
