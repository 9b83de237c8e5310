package laws

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"playbook/golden/rig"
	"playbook/golden/rig/tree"
)

// world is a home or a project, and a twin of it that sees the same user and never sees playbook.
type world struct {
	*rapid.T
	project         bool
	top, real, twin string
	repo, from      string
	source          string // of the last install
	own             string // playbook's folder, from real

	installed, forced bool
	reformatted       map[string]bool // files in which only the meaning can match the twin's
	rescues           []string        // what the user wrote into playbook's own text
	overrode          bool            // the user changed a value of playbook's
	unseenCopy        string          // a file whose older copy has been written back since the last run
	marks             int
}

func newWorld(t *rapid.T, project bool) *world {
	top, err := os.MkdirTemp("", "laws")
	tree.Must(err)
	top, err = filepath.EvalSymlinks(top)
	tree.Must(err)
	w := &world{T: t, project: project, top: top, twin: top + "/twin", repo: top + "/rules", own: ".local/share/playbook", reformatted: map[string]bool{}}
	w.real = filepath.Join(top, w.pick("folder", "home", "my home's _a_ #1"))
	w.both(func(dir string) { tree.Must(os.Mkdir(dir, 0o755)) })
	if project {
		w.own = ".git/playbook"
		tree.Must(os.Mkdir(w.home(), 0o755))
		w.both(func(dir string) {
			tree.Write(dir+"/.git/HEAD", "ref: refs/heads/main\n", 0o644)
			tree.Write(dir+"/.git/objects/.keep", "", 0o644)
			tree.Write(dir+"/.git/refs/.keep", "", 0o644)
		})
	}
	return w
}

func (w *world) home() string {
	if w.project {
		return w.top + "/user"
	}
	return w.real
}

func (w *world) both(do func(dir string)) { do(w.real); do(w.twin) }

// in spells a user-level path for this world's scope.
func (w *world) in(dir, path string) string {
	if inProject, moved := projectPaths[path]; moved && w.project {
		path = inProject
	}
	return filepath.Join(dir, path)
}

// resolved is the path, from the top of the world, of the file that a user-level path leads to.
func (w *world) resolved(path string) string {
	target, _ := filepath.EvalSymlinks(w.in(w.real, path))
	return strings.TrimPrefix(target, w.real+"/")
}

// read leaves out the git cache, which the laws do not cover.
func (w *world) read() tree.Tree {
	found := tree.Read(w.real)
	for path := range found {
		if tree.Under(path, w.own+"/sources") && !tree.Under(path, w.snapshot(found)) {
			delete(found, path)
		}
	}
	return found
}

// snapshot is the folder that is current in a tree, from the top of the world.
func (w *world) snapshot(in tree.Tree) string {
	return strings.TrimPrefix(in[w.own+"/current"].Text, w.real+"/")
}

func (w *world) command(dir, program string, args ...string) (output string, status int) {
	cmd := exec.Command(program, args...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, rig.Environ(w.home()), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return fmt.Sprintln(&stdout, &stderr, err), cmd.ProcessState.ExitCode()
	}
	return stdout.String(), 0
}

func (w *world) inScope(args []string) []string {
	if w.project {
		return append(slices.Clip(args), "--project")
	}
	return args
}

func (w *world) run(args ...string) (output string, status int) {
	args = w.inScope(args)
	w.Logf("playbook %s", strings.Join(args, " "))
	return w.command(w.real, rig.Binary(), args...)
}

func (w *world) mustRun(args ...string) string {
	output, status := w.run(args...)
	if status != 0 {
		w.Fatalf("playbook %s: exit status %d:\n%s", strings.Join(args, " "), status, output)
	}
	return output
}

func (w *world) require(law, breach string) {
	if breach != "" {
		w.Fatalf("not %s:\n%s", law, breach)
	}
}

func (w *world) pick(label string, from ...string) string {
	return rapid.SampledFrom(from).Draw(w.T, label)
}

func (w *world) oneIn(n int, label string) bool {
	return rapid.Uint64().Draw(w.T, label)*0x9e3779b97f4a7c15>>32%uint64(n) == 1
}

// some draws a subset, in order.
func (w *world) some(label string, from ...string) (chosen []string) {
	for _, item := range from {
		if rapid.Bool().Draw(w.T, label) {
			chosen = append(chosen, item)
		}
	}
	return chosen
}

// mark is a word that only the user writes, and only once.
func (w *world) mark() string {
	w.marks++
	return fmt.Sprintf("mine%03d", w.marks)
}
