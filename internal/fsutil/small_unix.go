//go:build unix

package fsutil

import "syscall"

// ReadSmall reads a regular file that fits in buffer, with four system calls. It returns nil for anything else, a link included.
func ReadSmall(path string, buffer []byte) []byte {
	file, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW|syscall.O_NOCTTY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer syscall.Close(file)
	var info syscall.Stat_t
	if syscall.Fstat(file, &info) != nil || info.Mode&syscall.S_IFMT != syscall.S_IFREG || info.Size >= int64(len(buffer)) {
		return nil
	}
	if n, err := syscall.Read(file, buffer); err == nil && int64(n) == info.Size {
		return buffer[:n]
	}
	return nil
}
