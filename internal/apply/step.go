package apply

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"playbook/internal/disk"
	"playbook/internal/fault"
	"playbook/internal/plan"
)

// Harnesses skip names that start with a dot, so a staged skill never loads.
const (
	stagedSuffix   = ".playbook-new"
	replacedSuffix = ".playbook-old"
)

func beside(path, suffix string) string {
	return filepath.Join(filepath.Dir(path), "."+strings.TrimPrefix(filepath.Base(path), ".")+suffix)
}

func stagedName(path string) string { return beside(path, stagedSuffix) }

func isTemporary(path string) bool {
	return strings.HasSuffix(path, stagedSuffix) || strings.HasSuffix(path, replacedSuffix)
}

// step is one write on its way to the disk.
type step struct {
	*plan.Write
	staged, setAside, done bool
}

// A new link appears whole, and fails if something is in its way, so it needs no staging.
func (s *step) direct() bool {
	return s.Bare() || s.After.Type == disk.Absent || s.After.Type == disk.Link && s.Before.Type == disk.Absent
}

// A rename cannot replace a folder or put one in a file's place, and a program cannot be written again from memory.
func (s *step) movesAside() bool {
	return !s.Bare() && (s.Before.Type == disk.Folder || s.Before.Type == disk.Program || s.After.Type == disk.Folder && s.Before.Type != disk.Absent)
}

func (s *step) temporaries() (paths []string) {
	if !s.direct() || s.Before.Type != disk.Absent && !s.Bare() {
		paths = append(paths, stagedName(s.Path))
	}
	if s.movesAside() {
		paths = append(paths, beside(s.Path, replacedSuffix))
	}
	return paths
}

func (s *step) stage() error {
	var err error
	switch {
	case s.Bare() && s.After.Type == disk.Folder:
		err = os.Mkdir(s.Path, s.After.Mode)
		if s.done = err == nil; errors.Is(err, fs.ErrExist) {
			err = nil
		}
	case !s.direct():
		s.staged = true
		err = create(stagedName(s.Path), s.After, s.like())
	}
	return s.failure(err)
}

// like is the user's file that the write replaces, whose owner and mode the new one takes.
func (s *step) like() fs.FileInfo {
	if s.Own || s.Before.Type != disk.File || s.After.Type != disk.File {
		return nil
	}
	info, _ := os.Lstat(s.Path)
	return info
}

func (s *step) commit() (err error) {
	switch {
	case s.Bare():
		// A folder that gained something meanwhile stays.
		if s.After.Type == disk.Absent {
			err = os.Remove(s.Path)
			if s.done = err == nil; errors.Is(err, fs.ErrExist) || disk.IsAbsent(err) {
				err = nil
			}
		}
		return s.failure(err)
	case s.After.Type == disk.Link && s.direct():
		err = os.Symlink(s.After.Target, s.Path)
	case !holds(s.Path, s.Before):
		err = fs.ErrExist
	default:
		err = s.swap()
	}
	if s.done = err == nil; errors.Is(err, fs.ErrExist) {
		return fault.From(ErrChanged).In(s.Path).Try("Let the program that writes it finish, then run the command again.")
	}
	return s.failure(err)
}

func (s *step) swap() error {
	if s.movesAside() {
		if err := os.Rename(s.Path, beside(s.Path, replacedSuffix)); err != nil {
			return err
		}
		s.setAside = true
	}
	switch {
	case s.After.Type == disk.Absent && s.setAside:
		return nil
	case s.After.Type == disk.Absent:
		return os.Remove(s.Path)
	case hasOtherNames(s.like()):
		return overwrite(s.Path, s.After.Content, s.Before.Content)
	}
	err := os.Rename(stagedName(s.Path), s.Path)
	// A rename between two names of one file does nothing, so a program's staged name may remain.
	s.staged = err != nil || s.After.Type == disk.Program
	return err
}

func holds(path string, expected disk.Node) bool {
	if expected.Type == disk.Program {
		return true
	}
	now, err := disk.Load(path)
	return err == nil && now.Equal(expected)
}

func (s *step) clean() {
	if s.staged {
		s.staged = removeAll(stagedName(s.Path)) != nil
	}
	if s.setAside && s.done {
		_ = removeAll(beside(s.Path, replacedSuffix)) // Its content is in the backup.
	}
}

func (s *step) undo() error {
	switch {
	case !s.done && !s.setAside:
		return nil
	case s.Bare() && s.After.Type == disk.Folder:
		return s.failure(os.Remove(s.Path))
	case s.Bare():
		return s.failure(create(s.Path, s.Before, nil))
	case s.done && !holds(s.Path, s.After):
		return fault.From(ErrChanged).In(s.Path)
	case s.setAside:
		if err := removeAll(s.Path); err != nil {
			return s.failure(err)
		}
		return s.failure(os.Rename(beside(s.Path, replacedSuffix), s.Path))
	}
	s.staged = false
	back := step{Write: &plan.Write{Path: s.Path, Before: s.After, After: s.Before, Own: s.Own}}
	return back.run()
}

func (s *step) run() error {
	defer s.clean()
	if err := s.stage(); err != nil {
		return err
	}
	return s.commit()
}

func (s *step) failure(err error) error {
	if err == nil {
		return nil
	}
	return disk.Failure(s.Path, "write", err)
}

// replace puts a node at one of playbook's own paths, whatever is there.
func replace(path string, node disk.Node) error {
	before, err := disk.Load(path)
	if err != nil || before.Equal(node) {
		return err
	}
	return (&step{Write: &plan.Write{Path: path, Before: before, After: node, Own: true}}).run()
}
