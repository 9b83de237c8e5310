package content

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/fault"
)

const attributesFile = ".gitattributes"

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

// usesLFS reports whether an attributes file puts files in Git LFS.
func usesLFS(attributes string) bool {
	text, _ := os.ReadFile(attributes) // git passes over one that it cannot read.
	return bytes.Contains(text, []byte("filter=lfs"))
}

// A pointerSearch lists the pointers below a folder of the repo, from the top and with slashes.
// It opens only links, and files below attributes that use Git LFS.
type pointerSearch struct {
	repo  string
	inLFS bool // attributes above the folder may use it
}

func (s pointerSearch) in(folder string) []string {
	entries, _ := os.ReadDir(filepath.Join(s.repo, folder)) // What cannot be read is not known to be a pointer.
	return s.among(folder, entries)
}

func (s pointerSearch) among(folder string, entries []fs.DirEntry) (pointers []string) {
	if !s.inLFS && hasEntry(entries, attributesFile) {
		s.inLFS = usesLFS(filepath.Join(s.repo, folder, attributesFile))
	}
	for _, entry := range entries {
		name := folder + "/" + entry.Name()
		mayBePointer := s.inLFS || isLinkEntry(entry)
		switch {
		case isToolFolder(entry.Name()):
		case entry.IsDir():
			pointers = append(pointers, s.in(name)...)
		case mayBePointer && isPointerFile(filepath.Join(s.repo, name)):
			pointers = append(pointers, name)
		}
	}
	return pointers
}

func hasEntry(entries []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.EqualFold(entry.Name(), name) })
}

func isLinkEntry(entry fs.DirEntry) bool { return entry.Type()&fs.ModeSymlink != 0 }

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
	search := pointerSearch{repo: p.Dir, inLFS: true} // These folders are small.
	for _, folder := range []string{"hooks", "templates"} {
		p.leaveOut(lfsPointer, search.in(folder)...)
	}
	return in.stopAt(problems...)
}
