package source

import (
	"fmt"
	"io"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Commits, tags and trees are read here because go-git's object package sets up OpenPGP at every start of the program.

// target gives a commit's tree or a tag's object, which is named on its first line.
func (c cache) target(kind plumbing.ObjectType, id plumbing.Hash) (plumbing.Hash, error) {
	content, err := c.opener(kind, id)()
	if err != nil {
		return id, err
	}
	defer content.Close()
	var label, target string
	if _, err := fmt.Fscanln(io.LimitReader(content, 100), &label, &target); err != nil || !plumbing.IsHash(target) {
		return id, damaged(kind, id)
	}
	return plumbing.NewHash(target), nil
}

// children lists a tree, whose records are a mode, a space, a name, a zero byte and a hash. Each path is a bare name.
func (c cache) children(id plumbing.Hash) ([]entry, error) {
	content, err := entry{open: c.opener(plumbing.TreeObject, id)}.read()
	if err != nil {
		return nil, err
	}
	var children []entry
	for rest := string(content); rest != "" && len(children) <= maxEntries; {
		var child entry
		var head, mode string
		head, rest, _ = strings.Cut(rest, "\x00")
		mode, child.path, _ = strings.Cut(head, " ")
		if child.mode, err = filemode.New(mode); err != nil || len(rest) < len(child.hash) {
			return nil, damaged(plumbing.TreeObject, id)
		}
		rest = rest[copy(child.hash[:], rest):]
		child.mode, child.open = canonical(child.mode), c.opener(plumbing.BlobObject, child.hash)
		children = append(children, child)
	}
	return children, nil
}

// canonical reduces a mode to one of the five that git writes, since other tools have written odd ones.
func canonical(mode filemode.FileMode) filemode.FileMode {
	const kindBits, file, executable = 0o170000, 0o100000, 0o111
	switch kind := mode & kindBits; {
	case kind == file && mode&executable != 0:
		return filemode.Executable
	case kind == file:
		return filemode.Regular
	case kind == filemode.Dir || kind == filemode.Symlink:
		return kind
	}
	return filemode.Submodule
}

func damaged(kind plumbing.ObjectType, id plumbing.Hash) error {
	return fmt.Errorf("the %s %s is damaged", kind, id)
}
