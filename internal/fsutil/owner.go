package fsutil

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Writable reports whether path may be changed. Root too respects a mode that says no.
func Writable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o222 != 0 && accessible(path)
}

// FolderOwner is the user to whom root must hand what it makes at path: the owner of the folder that holds it.
// That is the case under `sudo -E`, where root works in a user's home.
func FolderOwner(path string) (uid, gid int, found bool) {
	if os.Geteuid() != 0 {
		return 0, 0, false
	}
	folder, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return 0, 0, false
	}
	uid, gid, _ = Inode(folder)
	return uid, gid, uid != 0
}

// HandOver gives a file or folder that root has made, with all that root has put in it, to FolderOwner.
// A failure leaves things root's, which is no reason to fail the run.
func HandOver(path string) {
	uid, gid, found := FolderOwner(path)
	if !found {
		return
	}
	// The user may change the folder meanwhile, and a link must not lead root out of it.
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return
	}
	defer root.Close()
	handOver(root, filepath.Base(path), uid, gid)
}

func handOver(root *os.Root, name string, uid, gid int) {
	info, err := root.Lstat(name)
	if err != nil {
		return
	}
	// A file with a second name may be one of the system's.
	owner, _, names := Inode(info)
	if owner == 0 && (names == 1 || info.IsDir()) {
		_ = root.Lchown(name, uid, gid)
	}
	if info.IsDir() {
		entries, _ := fs.ReadDir(root.FS(), filepath.ToSlash(name))
		for _, entry := range entries {
			handOver(root, filepath.Join(name, entry.Name()), uid, gid)
		}
	}
}
