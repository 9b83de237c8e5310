package content

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"playbook/internal/claim"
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

// usesLFS reports whether a folder's attributes put files in Git LFS.
func (t tree) usesLFS(folder string) bool {
	text, _ := fs.ReadFile(t.files, path.Join(folder, attributesFile)) // git passes over one that it cannot read.
	return bytes.Contains(text, []byte("filter=lfs"))
}

// pointersIn lists the pointers below a folder. It opens only links, and files below attributes that use Git LFS.
// inLFS says that attributes above the folder may.
func (t tree) pointersIn(folder string, inLFS bool) []string {
	entries, _ := t.entries(folder) // What cannot be read is not known to be a pointer.
	return t.pointersAmong(folder, entries, inLFS)
}

// pointersAmong is pointersIn for a folder that has been listed.
func (t tree) pointersAmong(folder string, entries []fs.DirEntry, inLFS bool) (pointers []string) {
	if !inLFS && hasEntry(entries, attributesFile) {
		inLFS = t.usesLFS(folder)
	}
	for _, entry := range entries {
		if isToolFolder(entry.Name()) {
			continue
		}
		name := folder + "/" + entry.Name()
		if entry.IsDir() {
			pointers = append(pointers, t.pointersIn(name, inLFS)...)
		} else if (inLFS || isLinkEntry(entry)) && t.isPointer(name) {
			pointers = append(pointers, name)
		}
	}
	return pointers
}

func hasEntry(entries []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.EqualFold(entry.Name(), name) })
}

func isLinkEntry(entry fs.DirEntry) bool { return entry.Type()&fs.ModeSymlink != 0 }

func (t tree) isPointer(name string) bool {
	raw, _ := t.read(name, maxPointerSize) // A larger file is no pointer.
	return IsPointer(raw)
}

// checkPointers refuses a hook or server that would run a pointer, and names the pointers in hooks/ and templates/.
func (p *Playbook) checkPointers() error {
	for _, folder := range []string{scriptsFolder, templatesFolder} {
		p.leaveOut(lfsPointer, p.tree.pointersIn(folder, true)...) // These are small, so every file is opened.
	}
	var problems []error
	for _, command := range p.commands(claim.Hooks, claim.MCP) {
		for _, file := range FilesNamedIn(command) {
			if p.tree.isPointer(file) {
				problems = append(problems, pointerFailure(p.tree.path(file)))
			}
		}
	}
	return p.reportOrStop(problems...)
}
