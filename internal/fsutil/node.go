// Package fsutil holds the file helpers that every other package, guards included, may use.
//
// A Node is what is at a path, as a value that can be compared and written again. A Resolver follows links. Text is
// the one place where a file's bytes become text. Litter is what tools leave in folders unasked, such as .DS_Store.
package fsutil

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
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

// Insert puts a node below a folder, in order, and makes the folders on the way with the given mode.
func (n *Node) Insert(steps []string, node Node, mode fs.FileMode) {
	at, found := slices.BinarySearchFunc(n.Children, steps[0], func(child Child, name string) int {
		return strings.Compare(child.Name, name)
	})
	if !found {
		n.Children = slices.Insert(n.Children, at, Child{Name: steps[0], Node: Node{Type: Folder, Mode: mode}})
	}
	if len(steps) == 1 {
		n.Children[at].Node = node
	} else {
		n.Children[at].Insert(steps[1:], node, mode)
	}
}

// Equal reports whether two nodes hold the same bytes.
func (n Node) Equal(other Node) bool {
	if n.Type != other.Type || n.Target != other.Target || n.executable() != other.executable() {
		return false
	}
	sameChild := func(a, b Child) bool { return a.Name == b.Name && a.Equal(b.Node) }
	return bytes.Equal(n.Content, other.Content) && slices.EqualFunc(n.Children, other.Children, sameChild)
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
		fmt.Fprintln(&summary, name, leaf.executable(), leaf.Target, Hash(withLF(leaf.Content)))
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
