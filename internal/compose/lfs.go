package compose

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"playbook/internal/disk"
	"playbook/internal/fault"
)

// maxPointerSize is the limit in Git LFS's specification.
const maxPointerSize = 1024

// ErrPointer is behind the failure to read a file that Git LFS has not filled in.
var ErrPointer = errors.New("is a Git LFS pointer, not the file itself")

// IsPointer reports whether content is the stand-in that git holds for a file in Git LFS.
func IsPointer(content []byte) bool {
	return len(content) < maxPointerSize &&
		bytes.HasPrefix(content, []byte("version https://git-lfs.github.com/spec/")) &&
		bytes.Contains(content, []byte("\noid "))
}

func pointerFailure(path string) error {
	return fault.From(ErrPointer).In(path).
		Try("Commit the file itself, or run `git lfs pull` in a checkout and name that with --from.")
}

// usesLFS reports whether a folder's own .gitattributes puts files in Git LFS. Only then is it searched for pointers.
func usesLFS(dir string) bool {
	attributes, _ := os.ReadFile(dir + string(filepath.Separator) + ".gitattributes") // Most folders have none.
	return bytes.Contains(attributes, []byte("filter=lfs"))
}

// pointersIn lists the pointers at or below a path in the repo, from the top and with slashes.
func pointersIn(repo, inRepo string) (pointers []string) {
	// What cannot be read is not known to be a pointer.
	_ = fs.WalkDir(os.DirFS(repo), inRepo, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && isToolFolder(entry.Name()) {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() && isPointerFile(filepath.Join(repo, name)) {
			pointers = append(pointers, name)
		}
		return nil
	})
	return pointers
}

func isPointerFile(path string) bool {
	raw, _, _ := readRaw(path, maxPointerSize) // A larger file is no pointer.
	return IsPointer(raw)
}

// checkPointers refuses a hook or server that would run a pointer, and names the pointers among other loose files.
func (p *Playbook) checkPointers(in Input) error {
	var called []string
	for _, name := range Names(p.Hooks) {
		called = append(called, p.Hooks[name].Files()...)
	}
	for _, name := range Names(p.MCP) {
		for _, word := range append([]string{p.MCP[name].Command}, p.MCP[name].Args...) {
			called = append(called, Hook{Command: word}.Files()...)
		}
	}
	var problems []error
	for _, file := range called {
		if path := filepath.Join(p.Dir, file); isPointerFile(path) {
			problems = append(problems, pointerFailure(path))
		}
	}
	allUseLFS := usesLFS(p.Dir)
	for _, folder := range []string{"hooks", "templates"} {
		if dir := filepath.Join(p.Dir, folder); disk.Exists(dir) && (allUseLFS || usesLFS(dir)) {
			p.leaveOut(lfsPointer, pointersIn(p.Dir, folder)...)
		}
	}
	return in.stopAt(problems...)
}
