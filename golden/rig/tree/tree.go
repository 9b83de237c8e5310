// Package tree records what is in a folder, so that tests can compare two moments or two folders.
package tree

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Entry is a file, link or folder.
type Entry struct {
	fs.FileInfo
	Text string // a file's content or a link's target
}

// Tree holds entries by their path from its top.
type Tree map[string]Entry

// Program stands for the content of playbook's copy of itself.
const Program = "\x00program"

// Read records a folder. It follows no link, and panics if it cannot read.
func Read(top string) Tree {
	found := Tree{}
	Must(filepath.Walk(top, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == top {
			return err
		}
		entry := Entry{FileInfo: info}
		switch {
		case info.Mode()&fs.ModeSymlink != 0:
			entry.Text, err = os.Readlink(path)
		case info.Size() > 1<<20 && info.Mode()&0o100 != 0:
			entry.Text = fmt.Sprint(Program, info.Size())
		case !info.IsDir():
			var content []byte
			content, err = os.ReadFile(path)
			entry.Text = string(content)
		}
		found[filepath.ToSlash(path[len(top)+1:])] = entry
		return err
	}))
	return found
}

// Paths lists the paths in order.
func (t Tree) Paths() []string { return slices.Sorted(maps.Keys(t)) }

// Under reports whether path is one of the folders, or inside one.
func Under(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") })
}

// Without leaves out some paths and all that is under them.
func (t Tree) Without(paths ...string) Tree {
	rest := maps.Clone(t)
	maps.DeleteFunc(rest, func(path string, _ Entry) bool { return Under(path, paths...) })
	return rest
}

// Same reports whether two entries, either of which may be absent, have one type, mode and content.
func (e Entry) Same(other Entry) bool { return e.Kind() == other.Kind() && e.Text == other.Text }

// Kind is an entry's type and mode.
func (e Entry) Kind() string {
	if e.FileInfo == nil {
		return "absent"
	}
	return e.Mode().String()
}

// IsFile reports whether there is an entry and it is a regular file.
func (e Entry) IsFile() bool { return e.FileInfo != nil && e.Mode().IsRegular() }

// Diff describes how got differs from want, and is empty when it does not.
func Diff(want, got Tree) string {
	var out strings.Builder
	both := maps.Clone(want)
	maps.Copy(both, got)
	for _, path := range both.Paths() {
		a := want[path]
		b := got[path]
		if !a.Same(b) {
			fmt.Fprintf(&out, "%s: want %s, got %s\n%.1500s", path, a.Kind(), b.Kind(), udiff.Unified("want", "got", a.Text, b.Text))
		}
	}
	return out.String()
}

// Touched is Diff, and also names what was written again with the same content.
func Touched(before, after Tree) string {
	out := Diff(before, after)
	for _, path := range before.Paths() {
		a := before[path]
		b := after[path]
		if a.Same(b) && (!a.ModTime().Equal(b.ModTime()) || !os.SameFile(a.FileInfo, b.FileInfo)) {
			out += path + " was written\n"
		}
	}
	return out
}

// Write makes a file and its folders, or changes a file in place.
func Write(path, content string, mode fs.FileMode) {
	Must(os.MkdirAll(filepath.Dir(path), 0o755))
	Must(os.WriteFile(path, []byte(content), mode))
}

// Link makes a symbolic link and its folders.
func Link(path, target string) {
	Must(os.MkdirAll(filepath.Dir(path), 0o755))
	Must(os.Symlink(target, path))
}

// Remove deletes a folder, read-only parts too.
func Remove(top string) {
	if os.RemoveAll(top) == nil {
		return
	}
	Must(filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			err = os.Chmod(path, 0o700)
		}
		return err
	}))
	Must(os.RemoveAll(top))
}

// Must panics when a test cannot set up its own files.
func Must(err error) {
	if err != nil {
		panic(err)
	}
}
