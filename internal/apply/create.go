package apply

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"playbook/internal/disk"
)

// create writes a node at a path that is free, or holds only a leftover. A file takes like's owner and mode.
func create(path string, node disk.Node, like fs.FileInfo) error {
	err := createNew(path, node, like)
	if errors.Is(err, fs.ErrExist) && isTemporary(path) && removeAll(path) == nil {
		err = createNew(path, node, like)
	}
	if err != nil || node.Modified.IsZero() {
		return err
	}
	// Something that was read from disk goes back as it was, whatever the umask.
	giveTo(path, node.UID, node.GID)
	if err := os.Chmod(path, node.Mode); err != nil {
		return err
	}
	return os.Chtimes(path, node.Modified, node.Modified)
}

func createNew(path string, node disk.Node, like fs.FileInfo) error {
	switch node.Type {
	case disk.Link:
		return os.Symlink(node.Target, path)
	case disk.Program:
		return linkOrCopy(node.Target, path)
	case disk.Folder:
		if err := os.Mkdir(path, node.Mode.Perm()|0o700); err != nil {
			return err
		}
		for _, child := range node.Children {
			if err := create(filepath.Join(path, child.Name), child.Node, nil); err != nil {
				return err
			}
		}
		return nil
	}
	return writeNew(path, bytes.NewReader(node.Content), node.Mode, like)
}

func writeNew(path string, content io.Reader, mode fs.FileMode, like fs.FileInfo) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return err
	}
	if _, err = io.Copy(file, content); err == nil && like != nil {
		uid, gid, _ := disk.Inode(like)
		giveTo(path, uid, gid)
		// It is about to replace a file of the user's, which a power cut must not leave empty.
		err = errors.Join(file.Chmod(mode), file.Sync())
	}
	return errors.Join(err, file.Close())
}

func giveTo(path string, uid, gid int) {
	if uid != os.Getuid() || gid != os.Getgid() {
		_ = os.Lchown(path, uid, gid) // Only root may give a file away, and only root would otherwise take it.
	}
}

func linkOrCopy(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if err := os.Link(from, to); err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	if err := writeNew(to, source, 0o700, nil); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

func hasOtherNames(info fs.FileInfo) bool {
	if info == nil {
		return false
	}
	_, _, names := disk.Inode(info)
	return names > 1
}

// overwrite changes a hard-linked file in place, since a rename would part it from its other names.
// Blank lines fill the old length, so that the file is valid between the write and the cut.
func overwrite(path string, content, old []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	write := func(text []byte) error {
		padded := append(bytes.Clone(text), bytes.Repeat([]byte("\n"), max(0, len(old)-len(text)))...)
		if _, err := file.WriteAt(padded, 0); err != nil {
			return err
		}
		return file.Truncate(int64(len(text)))
	}
	if err = write(content); err != nil {
		return errors.Join(err, write(old))
	}
	return nil
}

// removeAll also removes read-only folders.
func removeAll(path string) error {
	if node, _ := disk.Stat(path); node.Type == disk.Absent || os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			return os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}
