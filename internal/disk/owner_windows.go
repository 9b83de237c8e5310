package disk

import "io/fs"

// Inode is who owns a file and how many names it has.
func Inode(fs.FileInfo) (uid, gid, names int) { return -1, -1, 1 }

func accessible(string) bool { return true }
