//go:build unix

package disk

import (
	"io/fs"
	"syscall"
)

// Inode is who owns a file and how many names it has.
func Inode(info fs.FileInfo) (uid, gid, names int) {
	stat := info.Sys().(*syscall.Stat_t)
	return int(stat.Uid), int(stat.Gid), int(stat.Nlink)
}

func accessible(path string) bool {
	const write = 2
	return syscall.Access(path, write) == nil
}
