package source

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// Commits, tags and trees are read here, and not with go-git's object package. That one sets up OpenPGP at every
// start of the program, which takes each hook call 1.06 times the CPU time.

// opener puts off reading an object.
func (c cache) opener(kind plumbing.ObjectType, id plumbing.Hash) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) {
		found, err := c.EncodedObject(kind, id)
		if err != nil {
			return nil, err
		}
		return found.Reader()
	}
}

// target gives a commit's tree or a tag's object, which is named on its first line.
func (c cache) target(kind plumbing.ObjectType, id plumbing.Hash) (plumbing.Hash, error) {
	content, err := c.opener(kind, id)()
	if err != nil {
		return id, err
	}
	defer content.Close()
	var label, target string
	const longestLine = 100
	_, err = fmt.Fscanln(io.LimitReader(content, longestLine), &label, &target)
	if err != nil || !plumbing.IsHash(target) {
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
	for len(content) > 0 && len(children) <= maxEntries {
		head, rest, _ := bytes.Cut(content, []byte{0})
		digits, name, _ := strings.Cut(string(head), " ")
		mode, err := filemode.New(digits)
		var hash plumbing.Hash
		if err != nil || len(rest) < len(hash) {
			return nil, damaged(plumbing.TreeObject, id)
		}
		copy(hash[:], rest)
		content = rest[len(hash):]
		open := c.opener(plumbing.BlobObject, hash)
		children = append(children, entry{path: name, mode: canonical(mode), hash: hash, open: open})
	}
	return children, nil
}

// canonical reduces a mode to one of the five that git writes, since other tools have written odd ones.
func canonical(mode filemode.FileMode) filemode.FileMode {
	const (
		kindBits   = 0o170000
		file       = 0o100000
		executable = 0o111
	)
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
