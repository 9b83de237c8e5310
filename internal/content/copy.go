package content

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"playbook/internal/credential"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

const maxCopyDepth = 64

// Copy reads a file or folder of the repo as others may be given it: with links followed, each item's own file as plain
// UTF-8, and without private files or files for secrets. Skipped then names those. It is Absent if nothing is left.
func (p *Playbook) Copy(inRepo string) (fsutil.Node, error) {
	node, err := p.copy(fsutil.Real(p.Dir), filepath.ToSlash(inRepo), 0)
	return node, cmp.Or(err, p.privacy.failure)
}

// CopyCalled is Copy for one of CalledEntries. An item with a credential can be withheld, but here one is an error,
// since any hook or server may need the file.
func (p *Playbook) CopyCalled(name string) (fsutil.Node, error) {
	node, err := p.Copy(name)
	if err != nil {
		return node, err
	}
	if failure := findCredential(name, node, credential.FindInFile); failure != nil {
		return fsutil.Node{}, failure.In(p.tree.path(failure.File))
	}
	return node, nil
}

// CopyForOwner is Copy for a place that only the user sees. If git cannot say what is private, nothing there is.
func (p *Playbook) CopyForOwner(inRepo string) (fsutil.Node, error) {
	node, err := p.Copy(inRepo)
	if p.privacy.failure == nil {
		return node, err
	}
	return p.withoutGit().Copy(inRepo)
}

// copy takes the resolved path of the repo as root.
func (p *Playbook) copy(root, name string, depth int) (fsutil.Node, error) {
	if p.MayBePrivate(name) {
		return fsutil.Node{}, nil
	}
	target, inside := fsutil.Within(root, fsutil.Real(p.tree.path(name)))
	if !inside || depth > maxCopyDepth {
		failure := fault.New("is a link that leaves the rules repo or leads in a circle, so it cannot be copied")
		return fsutil.Node{}, failure.In(p.tree.path(name)).
			Try("Put the file itself in the repo, or disable what it belongs to.")
	}
	switch {
	case p.MayBePrivate(target):
		return fsutil.Node{}, nil
	case p.tree.isFolder(name):
		return p.copyFolder(root, name, depth)
	case credential.SecretPath(name) || credential.SecretPath(target):
		note := name + ": it is a file for secrets, so it is not copied"
		if !slices.Contains(p.withheld, note) {
			p.withheld = append(p.withheld, note)
		}
		return fsutil.Node{}, nil
	}
	return p.tree.copyFile(name)
}

func (t tree) copyFile(name string) (fsutil.Node, error) {
	if t.isLink(name) && !t.exists(name) {
		return fsutil.Node{}, nil // It leads nowhere.
	}
	content, err := t.read(name, fsutil.MaxFileSize)
	if content == nil {
		return fsutil.Node{}, err
	}
	if kind := describedBy(name); kind != nil && kind.Copied && path.Ext(name) == ".md" {
		content = fsutil.Text(content)
	}
	info, err := fs.Stat(t.files, name)
	if err != nil {
		return fsutil.Node{}, fsutil.Failure(t.path(name), "read", err)
	}
	// Like git, a copy keeps nothing of the mode but whether the file can be run.
	if executable := info.Mode()&0o100 != 0; executable {
		return fsutil.NewFile(content, 0o777), nil
	}
	return fsutil.NewFile(content, 0o666), nil
}

func (p *Playbook) copyFolder(root, folder string, depth int) (fsutil.Node, error) {
	entries, err := p.tree.entries(folder)
	var children []fsutil.Child
	for _, entry := range entries {
		child, err := p.copy(root, folder+"/"+entry.Name(), depth+1)
		if err != nil {
			return fsutil.Node{}, err
		}
		if child.Type != fsutil.Absent {
			children = append(children, fsutil.Child{Name: entry.Name(), Node: child})
		}
	}
	if children == nil {
		return fsutil.Node{}, err // git would not carry an empty folder either.
	}
	return fsutil.Node{Type: fsutil.Folder, Mode: 0o777, Children: children}, nil
}
