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

// A gate decides which programs may run for one file. Hooks run outside the harness's sandbox.
type gate struct {
	change  code.Change
	roots   []string // what lies under these is the project's own
	path    []string // the hook's PATH
	trusted func() bool
}

func newGate(call *hooks.Call, change code.Change) gate {
	g := gate{change: change, path: filepath.SplitList(call.Getenv("PATH"))}
	g.trusted = sync.OnceValue(func() bool { return change.Setting("playbook.lint", "--type=bool") == "true" })
	g.roots = []string{change.Root}
	for _, dir := range []string{change.Root, filepath.Dir(change.Root), call.Dir} {
		// A home folder kept in git is the user's own, and holds the tools that they installed.
		if checkout, ok := git.Find(dir); ok && checkout.Root != call.Home {
			g.roots = append(g.roots, checkout.Root, checkout.Main())
		}
	}
	return g
}

// supplied reports whether a path lies in the project, or leads there through links.
func (g gate) supplied(path string) bool {
	return !filepath.IsAbs(path) || slices.ContainsFunc(g.roots, func(root string) bool {
		return fsutil.Contains(root, filepath.Clean(path)) || fsutil.Contains(resolve(root), resolve(path)) ||
			fsutil.Contains(resolve(root), resolve(filepath.Dir(path)))
	})
}

func resolve(path string) string {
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
		if !t.loadsCode && !g.supplied(path) || g.trusted() {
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
	nearest(g.change, func(dir string) bool {
		for _, bin := range []string{"node_modules/.bin", ".venv/bin", "venv/bin", ".venv/Scripts"} {
			paths = append(paths, filepath.Join(dir, bin, name))
		}
		return false
	})
	for _, dir := range g.path {
		if filepath.IsAbs(dir) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// environment keeps a tool from finding its interpreter or a library in an untrusted project.
func (g gate) environment(call *hooks.Call) (env []string) {
	for _, name := range []string{"PATH", "NODE_PATH", "PYTHONPATH"} {
		dirs := filepath.SplitList(call.Getenv(name))
		if slices.ContainsFunc(dirs, g.supplied) && !g.trusted() {
			env = append(env, name+"="+strings.Join(slices.DeleteFunc(dirs, g.supplied), string(os.PathListSeparator)))
		}
	}
	return env
}
