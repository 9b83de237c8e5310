package fsutil

import (
	"os"
	"path/filepath"
	"strings"

	"playbook/internal/fault"
)

const maxLinks = 40

// Resolver follows links to where a write would land, also when that place does not exist yet.
type Resolver struct {
	// Unlinked holds links that are about to be removed, and so are not followed.
	Unlinked map[string]bool
	folders  map[string]string // where each folder leads, with a final separator
	files    map[string]string // File's answers, by the path that was asked about
	linked   []linkedFile
}

// linkedFile is the first name under which a file with several was seen.
type linkedFile struct {
	os.FileInfo
	path string
}

// ForgetFolders makes a change to Unlinked count.
func (r *Resolver) ForgetFolders() {
	r.folders = nil
	r.files = nil
}

// File is Target, but gives one path for all the names of a hard-linked file.
func (r *Resolver) File(path string) (string, error) {
	if known := r.files[path]; known != "" {
		return known, nil
	}
	target, err := r.Target(path)
	if err != nil {
		return "", err
	}
	if r.files == nil {
		r.files = map[string]string{}
	}
	r.files[path] = r.firstName(target)
	return r.files[path], nil
}

func (r *Resolver) firstName(path string) string {
	info, err := os.Lstat(path)
	if err != nil {
		return path
	}
	for _, seen := range r.linked {
		if os.SameFile(seen.FileInfo, info) {
			return seen.path
		}
	}
	if _, _, names := Inode(info); names > 1 {
		r.linked = append(r.linked, linkedFile{info, path})
	}
	return path
}

// Resolve follows every link in an absolute path.
func Resolve(path string) (string, error) { return new(Resolver).Target(path) }

// Real is Resolve for paths that are only compared: one that cannot be resolved stands for itself.
func Real(path string) string { return new(Resolver).Real(path) }

// Real is the function of that name, for many paths that share their folders.
func (r *Resolver) Real(path string) string {
	if path == "" {
		return ""
	}
	if resolved, err := r.Target(path); err == nil {
		return resolved
	}
	return path
}

// Target follows every link in an absolute path.
func (r *Resolver) Target(path string) (string, error) { return r.follow(path, 0) }

// Entry follows the links that lead to a path's folder, but not the path itself.
func (r *Resolver) Entry(path string) (string, error) { return r.entry(path, 0) }

// entry counts the links followed so far, to end a loop.
func (r *Resolver) entry(path string, links int) (string, error) {
	// Split does not clean the path: ".." must apply after the link before it is followed.
	dir, name := filepath.Split(path)
	if name == "" {
		return filepath.Clean(path), nil
	}
	resolved, err := r.folder(dir, links)
	if err != nil {
		return "", err
	}
	// Most paths are their own answer. Joining each anyway takes a no-op sync of 500 skills 1.03 times the CPU time.
	if resolved == dir && name != "." && name != ".." {
		return path, nil
	}
	return filepath.Join(resolved, name), nil
}

func (r *Resolver) folder(dir string, links int) (string, error) {
	if resolved, known := r.folders[dir]; known {
		return resolved, nil
	}
	resolved, err := r.follow(dir, links)
	if err != nil {
		return "", err
	}
	if !os.IsPathSeparator(resolved[len(resolved)-1]) {
		resolved += string(filepath.Separator)
	}
	if r.folders == nil {
		r.folders = map[string]string{}
	}
	r.folders[dir] = resolved
	return resolved, nil
}

func (r *Resolver) follow(path string, links int) (string, error) {
	trimmed := strings.TrimRightFunc(path, isSeparator)
	if len(trimmed) > len(filepath.VolumeName(path)) {
		path = trimmed
	}
	entry, err := r.entry(path, links)
	if err != nil || r.Unlinked[entry] {
		return entry, err
	}
	target, err := os.Readlink(entry)
	if err != nil {
		return entry, nil // Not a link. Any other trouble shows when the path is read.
	}
	if links == maxLinks {
		return "", fault.New("its links form a loop").In(entry).Try("Remove the link, or point it at a file.")
	}
	if !filepath.IsAbs(target) {
		target = filepath.Dir(entry) + string(filepath.Separator) + target
	}
	return r.follow(target, links+1)
}

func isSeparator(r rune) bool { return r == '/' || r == filepath.Separator }
