package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

const sumSuffix = ".sum"

func (s Store) snapshots() string { return filepath.Join(s.Dir, "snapshots") }

func (s Store) existing(id string) (Tree, bool) {
	dir := filepath.Join(s.snapshots(), id)
	return Tree{Dir: dir, Commit: id}, fsutil.Exists(dir)
}

// export writes a snapshot, and the notes that lie beside it.
func (s Store) export(id string, entries []entry) (Tree, error) {
	tree := Tree{Dir: filepath.Join(s.snapshots(), id), Commit: id, Fresh: true}
	err := buildFolder(tree.Dir, func(temp string) error {
		sum, err := writeEntries(temp, entries)
		if err != nil {
			return err
		}
		if err := writeLandmarks(tree.Dir, entries); err != nil {
			return err
		}
		return os.WriteFile(tree.Dir+sumSuffix, []byte(sum), 0o600)
	})
	if err == nil {
		err = seal(tree.Dir)
	}
	if err != nil {
		return Tree{}, errors.Join(err, s.Discard(tree), removeNotes(tree.Dir))
	}
	return tree, nil
}

// seal makes a snapshot's own folder read-only. That comes last, since macOS cannot rename a read-only folder.
func seal(dir string) error {
	if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 {
		return err
	}
	return os.Chmod(dir, 0o555)
}

// writeEntries returns the digest of what it wrote.
func writeEntries(dir string, entries []entry) (sum string, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	var written digest
	for _, e := range entries {
		err := writeEntry(root, e, &written)
		if errors.Is(err, fs.ErrExist) {
			return "", fault.New("%q is in the repo twice, perhaps in another letter case", e.path).Try(fixUpstream)
		}
		if err != nil {
			return "", err
		}
	}
	for _, e := range entries {
		switch e.mode {
		case filemode.Symlink:
			// The disk is asked, since it knows whether letter case counts.
			_, err = followLink(e.path, linksOnDisk(root.Readlink))
		case filemode.Dir:
			err = root.Chmod(e.path, 0o555)
		}
		if err != nil {
			return "", err
		}
	}
	return written.String(), nil
}

func writeEntry(root *os.Root, e entry, sum *digest) error {
	permissions := os.FileMode(0o444)
	switch e.mode {
	case filemode.Dir:
		return root.Mkdir(e.path, 0o700)
	case filemode.Symlink:
		var target strings.Builder
		if err := sum.copy(&target, e); err != nil {
			return err
		}
		return root.Symlink(target.String(), e.path)
	case filemode.Executable:
		permissions = 0o555
	}
	file, err := root.OpenFile(e.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return err
	}
	return errors.Join(sum.copy(file, e), file.Close())
}
