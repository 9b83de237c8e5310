package apply

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"playbook/internal/fsutil"
)

// original is a file of the user's that a new one is about to replace.
type original struct {
	path string
	info fs.FileInfo
}

// errAttributes means that a new file is whole, but could not be given the original's extended attributes.
var errAttributes = errors.New("cannot copy the extended attributes")

// create writes a node at a path that is free, or holds only a leftover. A file takes like's owner and attributes.
func create(path string, node fsutil.Node, like *original) error {
	err := createNew(path, node, like)
	if errors.Is(err, fs.ErrExist) && isTemporary(path) && fsutil.RemoveAll(path) == nil {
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

func createNew(path string, node fsutil.Node, like *original) error {
	switch node.Type {
	case fsutil.Link:
		return makeLink(path, node.Target)
	case fsutil.Program:
		return linkOrCopy(node.Target, path)
	case fsutil.Folder:
		if err := makeFolder(path, node.Mode.Perm()|0o700); err != nil {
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

func makeLink(path, target string) error {
	err := os.Symlink(target, path)
	if err == nil {
		fsutil.HandOver(path)
	}
	return err
}

func makeFolder(path string, mode fs.FileMode) error {
	err := os.Mkdir(path, mode)
	if err == nil {
		fsutil.HandOver(path)
	}
	return err
}

func writeNew(path string, content io.Reader, mode fs.FileMode, like *original) error {
	startMode := mode.Perm()
	if like != nil {
		startMode = 0o600 // until it has the original's ACL, in place of any that its folder hands down
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, startMode)
	if err != nil {
		return err
	}
	if like == nil {
		fsutil.HandOver(path)
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Close())
	}
	uid, gid, _ := fsutil.Inode(like.info)
	giveTo(path, uid, gid)
	// An ACL may let others in, so the mode that caps it comes before the content.
	lost := copyAttributes(like.path, path)
	if err = file.Chmod(mode); err == nil {
		_, err = io.Copy(file, content)
	}
	// It is about to replace a file of the user's, which a power cut must not leave empty.
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil && lost != nil {
		return errAttributes
	}
	return err
}

// giveTo sets an owner. Root sets even itself, since HandOver may have given the path away.
func giveTo(path string, uid, gid int) {
	if uid != os.Getuid() || gid != os.Getgid() || uid == 0 {
		_ = os.Lchown(path, uid, gid) // Only root may give a file away, and only root would otherwise take it.
	}
}

func linkOrCopy(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	// A hard link would stay root's.
	if _, _, forAnother := fsutil.FolderOwner(to); !forAnother {
		if err := os.Link(from, to); err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	if err := writeNew(to, source, 0o700, nil); err != nil {
		return err
	}
	stamp := fsutil.ProgramStamp(from)
	return os.Chtimes(to, stamp, stamp)
}

func hasOtherNames(file *original) bool {
	if file == nil {
		return false
	}
	_, _, names := fsutil.Inode(file.info)
	return names > 1
}

// overwriteWithMode is overwrite for a file that may become private, or stop being so. It is private throughout.
func overwriteWithMode(path string, from, to fsutil.Node) error {
	if from.Mode == to.Mode {
		return overwrite(path, to.Content, from.Content)
	}
	if err := os.Chmod(path, from.Mode&to.Mode); err != nil {
		return err
	}
	if err := overwrite(path, to.Content, from.Content); err != nil {
		return errors.Join(err, os.Chmod(path, from.Mode))
	}
	return os.Chmod(path, to.Mode)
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
