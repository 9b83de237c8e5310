package source

import (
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

// readStarter lists the embedded starter, whose digest stands in for a commit id.
func (s Store) readStarter() (entries []entry, id string, err error) {
	entries, err = entriesOf(s.Starter)
	if err != nil {
		return nil, "", err
	}
	for i, e := range entries {
		// Embedding loses the executable bit.
		if e.mode == filemode.Regular && strings.HasPrefix(e.path, "hooks/") {
			entries[i].mode = filemode.Executable
		}
	}
	id, err = digestOf(entries)
	return entries, id, err
}
