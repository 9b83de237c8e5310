package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"playbook/adapters"
	"playbook/golden/rig"
	"playbook/internal/install"
	"playbook/internal/machine"
)

// world is a scratch home, a working folder and a cleared environment.
type world struct {
	*bench
	root, home, dir string
	path            string // the value of PATH
}

func (b *bench) newWorld(name string) *world {
	root := must(os.MkdirTemp(b.scratch, name+"-"))
	w := &world{bench: b, root: root, home: filepath.Join(root, "home"), dir: root, path: "/usr/bin:/bin"}
	check(os.Mkdir(w.home, 0o755))
	check(os.Mkdir(filepath.Join(root, "tmp"), 0o755))
	return w
}

// lazily makes the thing for each column when a row first asks for it.
func lazily[S, T any](sizes []S, build func(S) T) func(i int) T {
	var built []func() T
	for _, size := range sizes {
		built = append(built, sync.OnceValue(func() T { return build(size) }))
	}
	return func(i int) T { return built[i]() }
}

func (w *world) command(args ...string) *exec.Cmd {
	command := exec.Command(args[0], args[1:]...)
	command.Dir = w.dir
	command.Env = append(rig.Environ(w.home), "PATH="+w.path, "TMPDIR="+filepath.Join(w.root, "tmp"))
	return command
}

// exec runs an untimed command that must succeed.
func (w *world) exec(args ...string) string {
	output, err := w.command(args...).CombinedOutput()
	if err != nil {
		fail("%q: %v\n%.2000s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (w *world) playbook(args ...string) probe {
	return probe{world: w, args: append([]string{w.program("playbook")}, args...), output: `\S`}
}

// peer finds a pinned program, and puts the Node.js that it may need on the PATH.
func (w *world) peer(name string) string {
	w.path = filepath.Dir(must(rig.FindTool("node"))) + ":/usr/bin:/bin"
	return must(rig.FindTool(name))
}

func (b *bench) versions(names ...string) string {
	w := b.newWorld("versions")
	for i, name := range names {
		names[i] += " " + regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(w.exec(w.peer(name), "--version"))
	}
	return strings.Join(names, ", ")
}

func (w *world) own() machine.Folder {
	return machine.Folder(filepath.Join(w.home, ".local/share/playbook"))
}

// resetHome starts again from these files.
func (w *world) resetHome(files tree) {
	check(rig.RemoveReadOnly(w.home))
	check(os.Mkdir(w.home, 0o755))
	files.write(w.home)
	w.flush()
}

// flush keeps the cost of preparing a case out of the first fsync in it.
func (w *world) flush() { w.exec("sync", "--file-system", w.root) }

func everyHarness() string {
	return strings.Join((&install.Installer{Adapters: adapters.All()}).HarnessNames(), ",")
}

// installStarter returns the world with everything installed, and the given project as its working folder.
func (w *world) installStarter(project string) *world {
	w.playbook("install", "work", "--harness", everyHarness()).run()
	w.dir = project
	return w
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func write(path, text string) string {
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(text), 0o644))
	return path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
