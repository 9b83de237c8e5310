//go:build unix

package fsutil

import "syscall"

// ReadSmall reads a regular file that fits in buffer. It returns nil for anything else, a link included.
// It makes four system calls. With os.Lstat and os.ReadFile, a no-op sync of 500 skills takes 1.15 times as long.
func ReadSmall(path string, buffer []byte) []byte {
	const flags = syscall.O_RDONLY | syscall.O_NONBLOCK | syscall.O_NOFOLLOW | syscall.O_NOCTTY | syscall.O_CLOEXEC
	file, err := syscall.Open(path, flags, 0)
	if err != nil {
		return nil
	}
	defer syscall.Close(file)
	var info syscall.Stat_t
	if err := syscall.Fstat(file, &info); err != nil {
		return nil
	}
	isRegular := info.Mode&syscall.S_IFMT == syscall.S_IFREG
	if !isRegular || info.Size >= int64(len(buffer)) {
		return nil
	}
	n, err := syscall.Read(file, buffer)
	if err != nil || int64(n) != info.Size {
		return nil
	}
	return buffer[:n]
}
