package compose

import (
	"bytes"
	"fmt"
	"path/filepath"

	"playbook/hooks/credential"
	"playbook/internal/disk"
	"playbook/internal/fault"
	"playbook/internal/machine"
)

const maxLinkHops = 4

// Portable reads one of the user's files or folders as a copy for a rules repo, or says why there can be none.
func Portable(path string) (node disk.Node, problem string) {
	node, err := readPortable(disk.Real(path), 0)
	if err != nil {
		return disk.Node{}, fault.From(err).Err.Error()
	}
	return node, Secrets(filepath.Base(path), node)
}

func readPortable(top string, hops int) (disk.Node, error) {
	if hops > maxLinkHops {
		return disk.Node{}, fault.New("its links lead in a circle")
	}
	node, err := disk.Load(top)
	if err != nil {
		return node, err
	}
	return portable(top, top, node, hops)
}

func portable(top, path string, node disk.Node, hops int) (disk.Node, error) {
	switch node.Type {
	case disk.File:
		return disk.NewFile(node.Content, node.Mode.Perm()|0o600), nil
	case disk.Link:
		// A relative link that leaves the folder would lead nowhere from the copy.
		_, inside := machine.Within(top, filepath.Join(filepath.Dir(path), node.Target))
		if filepath.Base(path) != "SKILL.md" && (inside || filepath.IsAbs(node.Target)) || !disk.Exists(path) {
			return node, nil
		}
		return readPortable(disk.Real(path), hops+1)
	}
	folder := disk.Node{Type: disk.Folder, Mode: 0o777}
	for _, child := range node.Children {
		if child.Name == ".git" || disk.IsLitter(child.Name) {
			continue
		}
		copied, err := portable(top, filepath.Join(path, child.Name), child.Node, hops)
		if err != nil {
			return folder, err
		}
		folder.Children = append(folder.Children, disk.Child{Name: child.Name, Node: copied})
	}
	return folder, nil
}

// Secrets says where a file or folder holds a credential, or returns "".
func Secrets(name string, node disk.Node) (where string) {
	node.Walk(name, func(name string, leaf disk.Node) {
		switch {
		case where != "" || leaf.Type != disk.File:
		case credential.SecretPath(name):
			where = name + " is a file of credentials"
		case !bytes.Contains(leaf.Content, []byte{0}):
			if found := credential.Find(string(leaf.Content)); found != nil {
				where = fmt.Sprintf("%s:%d holds a credential: %s", name, found[0].Line, found[0].Kind)
			}
		}
	})
	return where
}
