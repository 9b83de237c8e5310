package fsutil

import (
	"io/fs"
	"os"
	"time"
)

// Inode is who owns a file and how many names it has.
func Inode(fs.FileInfo) (uid, gid, names int) { return -1, -1, 1 }

// ProgramStamp is a time that differs for each version of a file.
func ProgramStamp(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func accessible(string) bool { return true }
