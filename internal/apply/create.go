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

// usersFile is a file that a new one is about to replace, and whose owner and attributes that one takes.
type usersFile struct {
	path string
	info fs.FileInfo
}

func (f *usersFile) hasOtherNames() bool {
	_, _, names := fsutil.Inode(f.info)
	return names > 1
}

// errAttributes means that a new file is whole, but could not be given the old one's extended attributes.
var errAttributes = errors.New("cannot copy the extended attributes")

// create writes a node at a path that is free, or holds only a leftover. like may be nil.
func create(path string, node fsutil.Node, like *usersFile) error {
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

func createNew(path string, node fsutil.Node, like *usersFile) error {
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

func writeNew(path string, content io.Reader, mode fs.FileMode, like *usersFile) error {
	startMode := mode.Perm()
	if like != nil {
		startMode = 0o600 // until it has the old file's ACL, in place of any that its folder hands down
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
	attributesErr := copyAttributes(like.path, path)
	err = file.Chmod(mode)
	if err == nil {
		_, err = io.Copy(file, content)
	}
	// It is about to replace a file of the user's, which a power cut must not leave empty.
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil && attributesErr != nil {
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
	stamp := fsutil.ProgramStamp(from) // by which the next run knows the copy without reading it
	return os.Chtimes(to, stamp, stamp)
}
