package code

import (
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"playbook/hooks"
	"playbook/hooks/shell"
	"playbook/internal/fsutil"
	"playbook/internal/git"
)

// Project is a repository or, outside one, the folder that the agent works in.
type Project struct {
	Root   string
	IsRepo bool
}

// ProjectOf finds the project that holds a folder. A scratch folder belongs to none, and stands for itself.
func ProjectOf(call *hooks.Call, dir string) (project Project, found bool) {
	if checkout, ok := git.Find(dir); ok {
		return Project{Root: checkout.Root, IsRepo: true}, true
	}
	if fsutil.Contains(call.Dir, dir) {
		return Project{Root: call.Dir}, true
	}
	return Project{Root: dir}, false
}

// Relative is a path from the project's root.
func (p Project) Relative(path string) string {
	if relative, err := filepath.Rel(p.Root, path); err == nil {
		return relative
	}
	return path
}

// Files lists the project's files from its root, without those that git ignores. It stops at about the limit.
func (p Project) Files(limit int) (files []string, complete bool) {
	if !p.IsRepo {
		shell.Walk(p.Root, func(path string, entry fs.DirEntry, _ int) bool {
			if entry.Type().IsRegular() {
				files = append(files, p.Relative(path))
			}
			return len(files) < limit && !strings.HasPrefix(entry.Name(), ".") && !IsForeign(entry.Name())
		})
		return files, len(files) < limit
	}
	list := fileList{limit: limit}
	// Tracked files come first, because finding the others means walking the whole tree.
	for _, args := range [][]string{
		{"ls-files", "-z", "--deduplicate"},
		{"ls-files", "-z", "--others", "--exclude-standard"},
	} {
		err := git.Stream(p.Root, &list, args...)
		if err != nil || len(list.names) >= limit {
			return list.names, false
		}
	}
	return list.names, true
}

// A fileList collects the NUL-terminated names that git prints, and stops git at the limit by refusing more.
type fileList struct {
	names   []string
	partial string // the start of a name whose end is still to come
	limit   int
}

func (l *fileList) Write(p []byte) (int, error) {
	if len(l.names) >= l.limit {
		return 0, fs.ErrClosed
	}
	names := strings.Split(l.partial+string(p), "\x00")
	last := len(names) - 1
	l.names = append(l.names, names[:last]...)
	l.partial = names[last]
	return len(p), nil
}

// Setting reads a key from the repository's own git configuration, which a clone cannot supply. It is "" when unset.
// The typeOption is git's, such as --type=bool.
func (p Project) Setting(key, typeOption string) string {
	checkout, ok := git.At(p.Root)
	if !ok {
		return ""
	}
	section, _, _ := strings.Cut(key, ".")
	config, _ := Read(filepath.Join(checkout.CommonDir, "config"))
	if !strings.Contains(strings.ToLower(config), "["+section) {
		return "" // most repositories, without starting git
	}
	// Naming the git folder keeps git from picking another, and --no-includes from reading the working tree.
	// Git fails for a key that is not set.
	value, _ := git.Run(p.Root, "--git-dir=.git", "config", "--local", "--no-includes", typeOption, "--get", key)
	return value
}

// Name spells a path for a message: from the agent's folder, and quoted if it could be mistaken for more than a name.
func Name(call *hooks.Call, path string) string {
	if fsutil.Contains(call.Dir, path) {
		path = Project{Root: call.Dir}.Relative(path)
	}
	if strings.ContainsFunc(path, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
		return strconv.Quote(path)
	}
	return path
}
