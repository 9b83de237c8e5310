//go:build unix

package run

import (
	"io/fs"
	"os"
	"syscall"
)

// isPrivateDir reports whether a folder is this user's, and closed to everybody else.
func isPrivateDir(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	isMine := ok && int(stat.Uid) == os.Getuid()
	return isMine && info.IsDir() && info.Mode().Perm()&0o077 == 0
}
