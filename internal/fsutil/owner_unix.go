//go:build unix

package fsutil

import (
	"io/fs"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Inode is who owns a file and how many names it has.
func Inode(info fs.FileInfo) (uid, gid, names int) {
	stat := info.Sys().(*syscall.Stat_t)
	return int(stat.Uid), int(stat.Gid), int(stat.Nlink)
}

// ProgramStamp is a time that differs for each version of a file. The modification time will not do, since package
// managers such as Nix give every version the same. In a read-only image even the change time is fixed.
func ProgramStamp(path string) time.Time {
	var info unix.Stat_t
	if unix.Stat(path, &info) != nil {
		return time.Time{}
	}
	return time.Unix(info.Ctim.Unix()).Add(-time.Duration(info.Ino % uint64(time.Second)))
}

func accessible(path string) bool {
	const write = 2
	return syscall.Access(path, write) == nil
}
