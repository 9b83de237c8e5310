//go:build !unix

package run

import "io/fs"

// isPrivateDir relies on Windows giving each user a temporary folder of their own.
func isPrivateDir(info fs.FileInfo) bool { return info.IsDir() }
