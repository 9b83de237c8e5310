package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"playbook/internal/fsutil"
)

// Discard drops a Fresh snapshot after a preview or a refusal. Any other tree stays.
func (s Store) Discard(tree Tree) error {
	if !tree.Fresh || !fsutil.Exists(tree.Dir) {
		return nil
	}
	return dropSnapshot(tree.Dir)
}

// Prune drops every snapshot but the one at keep, and what killed runs left.
// A snapshot that somebody edited is made writable and moved under keptDir instead, and its new path is returned.
func (s Store) Prune(keep, keptDir string) (moved []string, err error) {
	found, err := os.ReadDir(s.snapshots())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	// The sorted order puts a snapshot before its digest, which is needed until the snapshot has gone.
	for _, item := range found {
		path := filepath.Join(s.snapshots(), item.Name())
		switch {
		case strings.TrimSuffix(item.Name(), filepath.Ext(path)) == filepath.Base(keep):
			err = seal(keep) // in case the run that exported it was killed
		case !isID(item.Name()):
			err = fsutil.RemoveAll(path)
		case pristine(path):
			err = dropSnapshot(path)
		default:
			var target string
			target, err = moveAside(path, keptDir)
			if err == nil {
				moved = append(moved, target)
			}
		}
		if err != nil {
			return moved, err
		}
	}
	return moved, nil
}

// Remove deletes the whole store. Prune first, to keep edits.
func (s Store) Remove() error {
	// Neither a half-deleted snapshot nor a half-deleted cache may pass for a whole one after a kill.
	for _, parent := range []string{s.snapshots(), s.caches()} {
		if err := dropFolder(parent); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return fsutil.RemoveAll(s.Dir)
}

func dropSnapshot(dir string) error {
	if err := dropFolder(dir); err != nil {
		return err
	}
	return removeNotes(dir)
}

// removeNotes removes the files that lie beside a snapshot.
func removeNotes(dir string) error {
	return errors.Join(fsutil.RemoveAll(dir+sumSuffix), fsutil.RemoveAll(dir+landmarksSuffix))
}

func moveAside(dir, keptDir string) (string, error) {
	if err := errors.Join(os.MkdirAll(keptDir, 0o700), makeWritable(dir)); err != nil {
		return "", err
	}
	name := filepath.Join(keptDir, fmt.Sprintf("snapshot-%.12s", filepath.Base(dir)))
	target := name
	for n := 2; fsutil.Exists(target); n++ {
		target = fmt.Sprintf("%s-%d", name, n)
	}
	return target, os.Rename(dir, target)
}

func makeWritable(dir string) error {
	return filepath.WalkDir(dir, func(path string, found fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case found.IsDir():
			return os.Chmod(path, 0o700)
		case !found.Type().IsRegular():
			return nil
		}
		info, err := found.Info()
		if err != nil {
			return err
		}
		return os.Chmod(path, info.Mode()|0o600)
	})
}
