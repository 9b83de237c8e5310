package source

import (
	"io"
	"io/fs"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"playbook/internal/fault"
)

func (s Store) openStarter() (Tree, error) {
	entries, id, err := s.readStarter()
	if err != nil {
		return Tree{}, err
	}
	if tree, ok := s.existing(id); ok {
		return tree, nil
	}
	return s.export(id, entries)
}

func (s Store) openStarterVersion(id string) (Tree, error) {
	if tree, ok := s.existing(id); ok {
		return tree, nil
	}
	entries, embedded, err := s.readStarter()
	if err != nil {
		return Tree{}, err
	}
	if embedded != id {
		return Tree{}, fault.New("this playbook holds starter %.12s, not %.12s", embedded, id).
			Try("Run `playbook sync` to move to it, or use the version of playbook that made the install.")
	}
	return s.export(id, entries)
}

func (s Store) readStarter() (entries []entry, id string, err error) {
	sum := digest{}
	err = fs.WalkDir(s.Starter, ".", func(path string, found fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		e := entry{path: path, mode: filemode.Regular, open: func() (io.ReadCloser, error) { return s.Starter.Open(path) }}
		if found.IsDir() {
			e.mode = filemode.Dir
		} else if strings.HasPrefix(path, "hooks/") {
			e.mode = filemode.Executable
		}
		entries = append(entries, e)
		return sum.copy(io.Discard, e)
	})
	return entries, sum.String(), err
}
