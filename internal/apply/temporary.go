package apply

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// Harnesses skip names that start with a dot, so a staged skill never loads.
const (
	stagedSuffix   = ".playbook-new"
	replacedSuffix = ".playbook-old"
)

func beside(path, suffix string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+suffix)
}

func stagedName(path string) string   { return beside(path, stagedSuffix) }
func replacedName(path string) string { return beside(path, replacedSuffix) }

func isTemporary(path string) bool {
	return strings.HasSuffix(path, stagedSuffix) || strings.HasSuffix(path, replacedSuffix)
}

// standsFor is the path that a temporary name is beside.
func standsFor(temporary string) string {
	name := strings.TrimSuffix(filepath.Base(temporary), filepath.Ext(temporary))
	return filepath.Join(filepath.Dir(temporary), strings.TrimPrefix(name, "."))
}

// unsupported reports whether the system or the file system lacks a kind of rename.
func unsupported(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL)
}

// renameNew fails if something has appeared at the new name, where the file system can tell.
func renameNew(from, to string) error {
	if err := renameExclusive(from, to); !unsupported(err) {
		return err
	}
	return os.Rename(from, to)
}

// exchangeWithSpare puts the spare at the step's path, and returns the name under which the other version now is.
func (s *step) exchangeWithSpare(from, to fsutil.Node) (string, error) {
	if err := exchange(s.spare, s.Path); !unsupported(err) {
		return s.spare, err
	}
	// Without an atomic exchange, the old version takes the temporary name that the spare does not have.
	old := stagedName(s.Path)
	if s.spare == old {
		old = replacedName(s.Path)
	}
	// With a hard link, the path is never empty. Otherwise Recover covers that moment.
	canLink := from.Type == fsutil.File && to.Type != fsutil.Folder
	if !canLink || os.Link(s.Path, old) != nil {
		if err := os.Rename(s.Path, old); err != nil {
			return "", err
		}
	}
	err := os.Rename(s.spare, s.Path)
	if err != nil {
		err = errors.Join(err, recoverOne(old))
	}
	return old, err
}

// Recover clears away the temporary files of an interrupted run.
func Recover(store receipt.Store, staged []string) error {
	for _, path := range append(staged, stagedName(store.Journal), replacedName(store.Journal)) {
		if !isTemporary(path) {
			continue
		}
		if err := recoverOne(path); err != nil {
			return fsutil.Failure(path, "remove", err)
		}
	}
	return nil
}

// recoverOne removes a temporary, or renames it back if a run stopped while it held the only version.
func recoverOne(temporary string) error {
	spare, err := fsutil.Stat(temporary)
	if err != nil || spare.Type == fsutil.Absent {
		return err
	}
	path := standsFor(temporary)
	now, err := fsutil.Stat(path)
	if err == nil && now.Type == fsutil.Absent && strings.HasSuffix(temporary, replacedSuffix) {
		return os.Rename(temporary, path)
	}
	if err == nil && now.Type == fsutil.File && spare.Type == fsutil.File {
		err = cutPadding(path, temporary)
	}
	if err != nil {
		return err
	}
	return fsutil.RemoveAll(temporary)
}
