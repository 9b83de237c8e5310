package content

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/fsutil"
	"playbook/internal/source/pathspec"
)

// withoutUsed drops the strays that are used after all, or private.
// The tests come cheapest first, and each is prepared only while something is left.
func (p *Playbook) withoutUsed(strays []leftOutFile) []leftOutFile {
	if len(strays) > 0 {
		strays = slices.DeleteFunc(strays, isCalledBy(p.CalledPaths()))
	}
	if len(strays) > 0 {
		strays = slices.DeleteFunc(strays, p.leadsInto(p.RulesFiles()))
	}
	if len(strays) > 0 {
		strays = slices.DeleteFunc(strays, p.leadsInto(p.itemPaths()))
	}
	return slices.DeleteFunc(strays, func(f leftOutFile) bool { return p.IsKnownPrivate(f.path) })
}

func isCalledBy(called []pathspec.Pattern) func(leftOutFile) bool {
	return func(f leftOutFile) bool {
		if f.kind == strayScript {
			return called != nil // Once a hook runs any script, that one may start the others.
		}
		return pathspec.AnyCovers(called, f.path)
	}
}

// itemPaths lists the files and folders of the items that may be links to elsewhere in the repo.
// What is disabled or faulty counts too, since the user knows of it.
func (p *Playbook) itemPaths() (paths []string) {
	for _, kind := range Kinds() {
		if !kind.Copied {
			continue
		}
		names, _ := p.tree.names(kind.Folder) // It has just been read.
		for _, name := range names {
			item := Item{Kind: kind, Path: kind.Folder + "/" + name}
			if strings.HasSuffix(name, kind.Extension) && p.tree.exists(item.File()) {
				paths = append(paths, item.Path, item.File())
			}
		}
	}
	return paths
}

// leadsInto returns a test for the files that are, with links followed, at or below one of the names in the repo.
func (p *Playbook) leadsInto(names []string) func(leftOutFile) bool {
	var resolver fsutil.Resolver
	targets := map[string]bool{}
	for _, name := range names {
		targets[resolver.Real(p.tree.path(name))] = true
	}
	return func(f leftOutFile) bool {
		for path := resolver.Real(p.tree.path(f.path)); path != filepath.Dir(path); path = filepath.Dir(path) {
			if targets[path] {
				return true
			}
		}
		return false
	}
}
