package fsutil

import (
	"io/fs"
	"slices"
	"strings"
)

// Insert puts a node below a folder, in order, and makes the folders on the way with the given mode.
func (n *Node) Insert(steps []string, node Node, mode fs.FileMode) {
	at, found := slices.BinarySearchFunc(n.Children, steps[0], func(child Child, name string) int { return strings.Compare(child.Name, name) })
	if !found {
		n.Children = slices.Insert(n.Children, at, Child{Name: steps[0], Node: Node{Type: Folder, Mode: mode}})
	}
	if len(steps) == 1 {
		n.Children[at].Node = node
	} else {
		n.Children[at].Insert(steps[1:], node, mode)
	}
}
