package fsutil

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"playbook/internal/fault"
)

// Limits on what is read into memory.
const (
	MaxFileSize   = 64 << 20
	MaxFolderSize = 256 << 20
)

// IsAbsent reports whether err means that nothing is at a path.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Exists reports whether path leads to something.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Stat describes path without following a link or reading any content.
func Stat(path string) (Node, error) {
	node, _, err := stat(path)
	return node, err
}

func stat(path string) (Node, int64, error) {
	// Most paths are links or absent, and one call settles both. With Lstat first, a no-op sync of 500 skills takes
	// 1.06 times the CPU time.
	target, err := os.Readlink(path)
	if err == nil {
		return NewLink(target), 0, nil
	}
	var info fs.FileInfo
	if !IsAbsent(err) {
		info, err = os.Lstat(path)
	}
	if IsAbsent(err) {
		return Node{}, 0, nil
	}
	if err != nil {
		return Node{}, 0, Failure(path, "read", err)
	}
	node := Node{Type: Special, Mode: info.Mode() &^ fs.ModeType, Modified: info.ModTime()}
	node.UID, node.GID, _ = Inode(info)
	if info.IsDir() {
		node.Type = Folder
	} else if info.Mode().IsRegular() {
		node.Type = File
	}
	return node, info.Size(), nil
}

// Load reads path whole, a folder with all that it holds. It follows no link.
func Load(path string) (Node, error) {
	budget := int64(MaxFolderSize)
	return load(path, &budget)
}

func load(path string, budget *int64) (Node, error) {
	node, size, err := stat(path)
	if err != nil {
		return node, err
	}
	*budget -= size
	if size > MaxFileSize || *budget < 0 {
		const tooLarge = "too large: the limits are %d MB for a file and %d MB for a folder"
		return node, fault.New(tooLarge, MaxFileSize>>20, MaxFolderSize>>20).
			In(path).Try("Make it smaller, or move it out of the way.")
	}
	switch node.Type {
	case File:
		node.Content, err = os.ReadFile(path)
		if err != nil {
			return node, Failure(path, "read", err)
		}
	case Folder:
		entries, err := os.ReadDir(path)
		if err != nil {
			return node, Failure(path, "read", err)
		}
		for _, entry := range entries {
			child, err := load(filepath.Join(path, entry.Name()), budget)
			if err != nil {
				return node, err
			}
			node.Children = append(node.Children, Child{entry.Name(), child})
		}
	case Special:
		return node, fault.New("not a regular file").In(path).Try("Move it out of the way.")
	}
	return node, nil
}

// ReadFile returns the content of the file that path leads to, or nil when there is none.
func ReadFile(path string) ([]byte, error) {
	node, err := Stat(path)
	if node.Type == Link {
		path, err = Resolve(path)
		if err != nil {
			return nil, err
		}
		node, err = Stat(path)
	}
	if err != nil || node.Type == Absent {
		return nil, err
	}
	if node.Type == Folder {
		return nil, fault.New("is a folder, where a file is expected").In(path).Try("Move it out of the way.")
	}
	node, err = Load(path)
	return node.Content, err
}

// Failure words a system error about path.
func Failure(path, verb string, err error) *fault.Error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno
	}
	hint := "Check the permissions of it and of its folder."
	if errors.Is(err, syscall.ENOSPC) || strings.Contains(err.Error(), "quota") {
		hint = "Free some space, then run the command again."
	}
	return fault.New("cannot %s: %w", verb, err).In(path).Try("%s", hint)
}

// ReadStart returns the first 2 MB of a regular file, and "" for anything else: it never waits on a pipe or device.
func ReadStart(path string) string {
	const maxSize = 2 << 20
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	content := make([]byte, min(info.Size(), maxSize))
	n, _ := io.ReadFull(file, content)
	return string(content[:n])
}
