package content

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"playbook/internal/credential"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// Portable reads one of the user's files or folders as a copy for a rules repo, and says why it may not go there.
// The node is Absent only if it cannot be read.
func Portable(file string) (node fsutil.Node, problem string) {
	node, err := fsutil.Load(fsutil.Real(file))
	if err != nil {
		return fsutil.Node{}, fault.From(err).Err.Error()
	}
	name := filepath.Base(file)
	copied := freshCopy(node)
	if problem := Secrets(name, copied); problem != "" {
		return copied, problem
	}
	return copied, whyNotCopied(name, ".", node)
}

func freshCopy(node fsutil.Node) fsutil.Node {
	switch node.Type {
	case fsutil.File:
		return fsutil.NewFile(node.Content, node.Mode.Perm()|0o600)
	case fsutil.Link:
		return node
	}
	folder := fsutil.Node{Type: fsutil.Folder, Mode: 0o777}
	for _, child := range node.Children {
		if child.Name != ".git" && !fsutil.IsLitter(child.Name) {
			folder.Children = append(folder.Children, fsutil.Child{Name: child.Name, Node: freshCopy(child.Node)})
		}
	}
	return folder
}

// whyNotCopied finds what a commit would publish, or what a copy would lose.
func whyNotCopied(top, inside string, node fsutil.Node) string {
	const readableByOthers = 0o044
	name := path.Join(top, inside)
	switch {
	case path.Base(inside) == ".git":
		return path.Dir(name) + " is a git clone, and a copy would miss its updates"
	case strings.EqualFold(inside, PluginFolder):
		return name + " makes it a plugin, whose hooks and servers a copy would not start"
	case node.Type == fsutil.Link:
		if filepath.IsAbs(node.Target) || !filepath.IsLocal(filepath.Join(path.Dir(inside), node.Target)) {
			return fmt.Sprintf("%s is a link to %s, and a copy would miss its updates", name, node.Target)
		}
	case node.Mode&readableByOthers == 0:
		// git keeps no mode but the executable bit.
		return fmt.Sprintf("%s is private: its mode is %04o", name, node.Mode.Perm())
	}
	for _, child := range node.Children {
		if fsutil.IsLitter(child.Name) {
			continue
		}
		if problem := whyNotCopied(top, path.Join(inside, child.Name), child.Node); problem != "" {
			return problem
		}
	}
	return ""
}

// Secrets says where a file or folder of the user's holds a credential, or returns "".
func Secrets(name string, node fsutil.Node) (where string) {
	node.Walk(name, func(name string, leaf fsutil.Node) {
		if where == "" && leaf.Type == fsutil.File && credential.SecretPath(name) {
			where = name + " is a file of credentials"
		}
	})
	if where != "" {
		return where
	}
	find := func(_, text string) []credential.Match { return credential.FindInPersonalFile(text) }
	if failure := findCredential(name, node, find); failure != nil {
		return describeCredential(failure)
	}
	return ""
}
