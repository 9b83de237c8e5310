package content

import (
	"path/filepath"
	"slices"

	"playbook/internal/fsutil"
	"playbook/internal/source/pathspec"
)

// dropUsed takes out what is used after all, or private. The tests come cheapest first, while something is left.
func (p *Playbook) dropUsed() {
	for _, prepare := range []func() func(leftOutFile) bool{p.isCalled, p.isImported, p.isLinked, p.isPrivate} {
		if len(p.leftOut) > 0 {
			p.leftOut = slices.DeleteFunc(p.leftOut, prepare())
		}
	}
}

func (p *Playbook) isCalled() func(leftOutFile) bool {
	called := p.CalledPaths()
	return func(f leftOutFile) bool {
		if f.kind == strayScript {
			return called != nil // One script may start another.
		}
		return pathspec.AnyCovers(called, f.path)
	}
}

func (p *Playbook) isImported() func(leftOutFile) bool { return p.leadsInto(p.RulesFiles()) }

// isLinked finds what skills/ and agents/ link to. What is disabled or faulty counts too, since the user knows of it.
func (p *Playbook) isLinked() func(leftOutFile) bool {
	var items []string
	skills, _ := list(filepath.Join(p.Dir, "skills")) // Both folders have just been read.
	for _, name := range skills {
		dir := filepath.Join("skills", name)
		if file := filepath.Join(dir, "SKILL.md"); fsutil.Exists(filepath.Join(p.Dir, file)) {
			items = append(items, dir, file)
		}
	}
	agents, _ := list(filepath.Join(p.Dir, "agents"))
	for _, name := range agents {
		if filepath.Ext(name) == ".md" {
			items = append(items, filepath.Join("agents", name))
		}
	}
	return p.leadsInto(items)
}

// leadsInto returns a test for the files that are, with links followed, at or below one of the paths in the repo.
func (p *Playbook) leadsInto(paths []string) func(leftOutFile) bool {
	var resolver fsutil.Resolver
	targets := map[string]bool{}
	for _, path := range paths {
		targets[resolver.Real(filepath.Join(p.Dir, path))] = true
	}
	return func(f leftOutFile) bool {
		for path := resolver.Real(filepath.Join(p.Dir, f.path)); path != filepath.Dir(path); path = filepath.Dir(path) {
			if targets[path] {
				return true
			}
		}
		return false
	}
}

func (p *Playbook) isPrivate() func(leftOutFile) bool {
	return func(f leftOutFile) bool { return p.KnownPrivate(filepath.FromSlash(f.path)) }
}
