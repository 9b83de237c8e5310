// Package fsutil reads what is at a path, as a value that can be compared and written again.
package fsutil

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"playbook/internal/fault"
)

// Limits on what is read into memory.
const (
	MaxFileSize   = 64 << 20
	MaxFolderSize = 256 << 20
)

// Type is what kind of thing a node is.
type Type int

// A Program is a large file that is copied from Target without being read.
const (
	Absent Type = iota
	File
	Link
	Folder
	Program
	Special
)

// Node is the state of one path.
type Node struct {
	Type     Type
	Mode     fs.FileMode
	Content  []byte
	Target   string
	Children []Child   // sorted by name; only Load fills them
	Modified time.Time // zero for something new, whose Mode is subject to the umask
	UID, GID int       // of something that was read
}

// Child is an entry of a folder.
type Child struct {
	Name string
	Node
}

// NewFile is a file to be written.
func NewFile(content []byte, mode fs.FileMode) Node {
	return Node{Type: File, Mode: mode, Content: content}
}

// NewLink is a symbolic link to be made.
func NewLink(target string) Node { return Node{Type: Link, Target: target} }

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
	// Most paths are links or absent, and one call settles both.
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
	} else if err != nil {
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
	if *budget -= size; size > MaxFileSize || *budget < 0 {
		return node, fault.New("too large: the limits are %d MB for a file and %d MB for a folder", MaxFileSize>>20, MaxFolderSize>>20).
			In(path).Try("Make it smaller, or move it out of the way.")
	}
	switch node.Type {
	case File:
		if node.Content, err = os.ReadFile(path); err != nil {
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
		if path, err = Resolve(path); err == nil {
			node, err = Stat(path)
		}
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

// Equal reports whether two nodes hold the same bytes.
func (n Node) Equal(other Node) bool {
	return n.Type == other.Type && n.Target == other.Target && bytes.Equal(n.Content, other.Content) &&
		n.executable() == other.executable() &&
		slices.EqualFunc(n.Children, other.Children, func(a, b Child) bool { return a.Name == b.Name && a.Equal(b.Node) })
}

func (n Node) executable() bool { return n.Type == File && n.Mode&0o100 != 0 }

// ProgramFingerprint stands for every version of a Program.
const ProgramFingerprint = "program"

// Fingerprint identifies a node by meaning: line endings and litter do not count.
func (n Node) Fingerprint() string {
	switch n.Type {
	case Link:
		return "-> " + n.Target
	case Program:
		return ProgramFingerprint
	}
	var summary bytes.Buffer
	n.Walk("", func(name string, leaf Node) {
		fmt.Fprintln(&summary, name, leaf.executable(), leaf.Target, Hash(bytes.ReplaceAll(leaf.Content, []byte("\r\n"), []byte("\n"))))
	})
	return Hash(summary.Bytes())
}

// Walk visits the files and links of a node in order, apart from litter.
func (n Node) Walk(name string, visit func(name string, leaf Node)) {
	if n.Type != Folder && n.Type != Absent {
		visit(name, n)
	}
	for _, child := range n.Children {
		if !IsLitter(child.Name) {
			child.Walk(filepath.ToSlash(filepath.Join(name, child.Name)), visit)
		}
	}
}

// IsLitter reports whether a name is one that tools leave in folders unasked.
func IsLitter(name string) bool { return name == ".DS_Store" || name == "__pycache__" }

// Hash is a short digest of data.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:12])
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
