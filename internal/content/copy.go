package content

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/credential"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

const maxCopyDepth = 64

// Copy reads a file or folder of the repo as others may be given it: with links followed, SKILL.md and subagents as plain UTF-8,
// and without overlays, files for secrets or what git ignores. It is Absent if all of it is private.
// A credential in one of CalledEntries is an error, since there is no telling which hook or server needs its file.
func (p *Playbook) Copy(inRepo string) (fsutil.Node, error) {
	node, err := p.copy(fsutil.Real(p.Dir), filepath.Join(p.Dir, inRepo), 0)
	err = cmp.Or(err, p.privacy.failure)
	if err != nil || filepath.Dir(inRepo) != "." {
		return node, err
	}
	if failure := findCredential(inRepo, node); failure != nil {
		return fsutil.Node{}, failure.In(filepath.Join(p.Dir, failure.File))
	}
	return node, nil
}

// CopyForOwner is Copy for a place that only the user sees. If git cannot say what is private, nothing there is.
func (p *Playbook) CopyForOwner(inRepo string) (fsutil.Node, error) {
	node, err := p.Copy(inRepo)
	if p.privacy.failure == nil {
		return node, err
	}
	return (&Playbook{Dir: p.Dir}).Copy(inRepo)
}

func (p *Playbook) copy(root, path string, depth int) (fsutil.Node, error) {
	spelled, _ := fsutil.Within(p.Dir, path)
	if p.Ignored(spelled) {
		return fsutil.Node{}, nil
	}
	resolved := fsutil.Real(path)
	inRepo, inside := fsutil.Within(root, resolved)
	if !inside || depth > maxCopyDepth {
		return fsutil.Node{}, fault.New("is a link that leaves the rules repo or leads in a circle, so it cannot be copied").In(path).
			Try("Put the file itself in the repo, or disable what it belongs to.")
	}
	node, err := fsutil.Stat(resolved)
	switch {
	case err != nil || p.Ignored(inRepo):
		return fsutil.Node{}, err
	case node.Type == fsutil.Folder:
		return p.copyFolder(root, path, depth)
	case credential.SecretPath(spelled) || credential.SecretPath(inRepo):
		if note := filepath.ToSlash(spelled) + ": it is a file for secrets, so it is not copied"; !slices.Contains(p.Withheld, note) {
			p.Withheld = append(p.Withheld, note)
		}
		return fsutil.Node{}, nil
	}
	if node, err = fsutil.Load(resolved); node.Type != fsutil.File {
		return node, err
	}
	if filepath.Base(path) == "SKILL.md" || filepath.Dir(spelled) == "agents" && filepath.Ext(path) == ".md" {
		node.Content = fsutil.Text(node.Content)
	}
	return fsutil.NewFile(node.Content, 0o666|node.Mode&0o100/0o100*0o111), err
}

func (p *Playbook) copyFolder(root, path string, depth int) (fsutil.Node, error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return fsutil.Node{}, fsutil.Failure(path, "read", err)
	}
	var children []fsutil.Child
	for _, entry := range entries {
		child, err := p.copy(root, filepath.Join(path, entry.Name()), depth+1)
		if err != nil {
			return fsutil.Node{}, err
		}
		if child.Type != fsutil.Absent {
			children = append(children, fsutil.Child{Name: entry.Name(), Node: child})
		}
	}
	if children == nil {
		return fsutil.Node{}, nil // git would not carry an empty folder either.
	}
	return fsutil.Node{Type: fsutil.Folder, Mode: 0o777, Children: children}, nil
}

// CalledEntries lists the repo's top-level files and folders that its hooks and MCP servers name through {repo}.
func (p *Playbook) CalledEntries(hooks, servers bool) (names []string) {
	var commands []string
	for _, hook := range p.Hooks {
		if hooks {
			commands = append(commands, hook.Command)
		}
	}
	for _, server := range p.MCP {
		if servers {
			commands = append(append(commands, server.Command), server.Args...)
		}
	}
	for _, command := range commands {
		if strings.Contains(command, RepoMark) {
			names = append(names, "hooks")
		}
		for _, file := range (Hook{Command: command}).Files() {
			top, _, _ := strings.Cut(filepath.ToSlash(file), "/")
			names = append(names, top)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "." || !fsutil.Exists(filepath.Join(p.Dir, name)) })
}
