package lint

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"playbook/hooks"
	"playbook/hooks/internal/code"
	"playbook/internal/fsutil"
	"playbook/internal/git"
)

// A gate decides which programs may run for one file. Hooks run outside the harness's sandbox, so the project's own
// code runs only if the user has trusted it.
type gate struct {
	change  code.Change
	getenv  func(string) string
	roots   []string // what lies under these is the project's own
	trusted func() bool
}

func newGate(call *hooks.Call, change code.Change) gate {
	g := gate{change: change, getenv: call.Getenv, roots: []string{change.Root}}
	g.trusted = sync.OnceValue(func() bool { return change.Setting("playbook.lint", "--type=bool") == "true" })
	for _, dir := range []string{change.Root, filepath.Dir(change.Root), call.Dir} {
		// A home folder kept in git is the user's own, and holds the tools that they installed.
		if checkout, ok := git.Find(dir); ok && checkout.Root != call.Home {
			g.roots = append(g.roots, checkout.Root, checkout.Main())
		}
	}
	return g
}

// inProject reports whether a path lies in the project, or leads there through links.
func (g gate) inProject(path string) bool {
	if !filepath.IsAbs(path) {
		return true
	}
	return slices.ContainsFunc(g.roots, func(root string) bool {
		return fsutil.Contains(root, filepath.Clean(path)) ||
			fsutil.Contains(canonical(root), canonical(path)) ||
			fsutil.Contains(canonical(root), canonical(filepath.Dir(path)))
	})
}

// canonical follows links. Unlike fsutil.Real, it also undoes another letter case or a short name on Windows.
func canonical(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// program finds what to run for a tool. When the only candidates need the user's trust, withheld is true.
func (g gate) program(t tool) (path string, withheld bool) {
	for _, candidate := range g.candidates(t.program) {
		path, err := exec.LookPath(candidate)
		if err != nil {
			continue
		}
		needsTrust := t.loadsCode || g.inProject(path)
		if !needsTrust || g.trusted() {
			return path, false
		}
		withheld = true
	}
	return "", withheld
}

// candidates puts the project's own copies first, since they are the versions that it is checked with.
func (g gate) candidates(name string) (paths []string) {
	if filepath.IsAbs(name) {
		return []string{name}
	}
	if name != filepath.Base(name) {
		return []string{filepath.Join(g.change.Root, name)}
	}
	for _, dir := range foldersAbove(g.change) {
		for _, bin := range []string{"node_modules/.bin", ".venv/bin", "venv/bin", ".venv/Scripts"} {
			paths = append(paths, filepath.Join(dir, bin, name))
		}
	}
	for _, dir := range filepath.SplitList(g.getenv("PATH")) {
		if filepath.IsAbs(dir) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// environment keeps a tool from finding its interpreter or a library in an untrusted project.
func (g gate) environment() (env []string) {
	for _, name := range []string{"PATH", "NODE_PATH", "PYTHONPATH"} {
		dirs := filepath.SplitList(g.getenv(name))
		if slices.ContainsFunc(dirs, g.inProject) && !g.trusted() {
			outside := slices.DeleteFunc(dirs, g.inProject)
			env = append(env, name+"="+strings.Join(outside, string(os.PathListSeparator)))
		}
	}
	return env
}
