package laws

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"pgregory.net/rapid"

	"playbook/golden/rig"
	"playbook/golden/rig/trace"
	"playbook/golden/rig/tree"
)

// These events bring back, or leave behind, entries that playbook has already removed. The user does nothing in
// between, so the twin stays as it is, and the last uninstall must still arrive at it.

// switchOnce makes a run that may take entries away.
func (w *world) switchOnce() {
	if w.oneIn(2, "upstream changes") {
		w.publish()
		w.sync()
	} else {
		w.install()
	}
}

// writeBackOlderCopy is an editor or a harness that read a file before some runs, and saves it after them.
func (w *world) writeBackOlderCopy() {
	w.sync()
	path := w.in(w.real, w.pick("file", append([]string{codexConfig, rulesFiles[1]}, jsonFiles...)...))
	older, err := os.ReadFile(path)
	if err != nil {
		return
	}
	for range rapid.IntRange(1, 2).Draw(w.T, "runs") {
		w.switchOnce()
	}
	w.Logf("an older %s is written back: %s", path, older)
	tree.Write(path, string(older), 0o600)
	w.unseenCopy = path
}

// restoreBackup undoes a run, perhaps after an uninstall.
func (w *world) restoreBackup() {
	w.sync()
	before := w.backups()
	forced := w.forced
	if w.oneIn(4, "the run is an uninstall") {
		w.uninstall(false)
	} else {
		w.switchOnce()
	}
	after := w.backups()
	if len(after) == len(before) {
		return
	}
	if w.installed && w.oneIn(3, "uninstalled since") {
		w.uninstall(false)
	}
	w.mustRun("restore", filepath.Base(after[len(after)-1]), "--yes")
	w.forced = w.forced || forced
}

func (w *world) backups() []string {
	names, err := filepath.Glob(filepath.Join(w.top, "*", w.own, "backups", "2*"))
	tree.Must(err)
	return names
}

// interrupt kills a run at one of its writes. The next run is the same one, another, or an uninstall.
func (w *world) interrupt() {
	w.sync()
	w.publish()
	args := w.installArgs()
	if w.oneIn(4, "the run is an uninstall") {
		args = []string{"uninstall"}
	}
	w.kill(args, rapid.IntRange(0, 120).Draw(w.T, "writes"))
	switch w.pick("next run", "the same", "another", "uninstall") {
	case "another":
		args = w.installArgs()
	case "uninstall":
		args = []string{"uninstall"}
	}
	w.mustRun(args...)
	w.installed = args[0] == "install"
	if !w.installed {
		w.checkReversed(w.read(), false)
	}
}

func (w *world) installArgs() []string {
	args := append(w.chooseInstall(), "--yes")
	w.forced = w.forced || slices.Contains(args, "--force")
	return args
}

func (w *world) kill(args []string, writes int) {
	w.Logf("playbook %v is killed after %d writes", args, writes)
	cmd := exec.Command(rig.Binary(), w.inScope(args)...)
	cmd.Dir = w.real
	cmd.Env = rig.Environ(w.home())
	_, err := trace.Run(cmd, w.real, func(trace.Write) trace.Verdict {
		if writes--; writes < 0 {
			return trace.Kill
		}
		return trace.Proceed
	})
	if err != nil {
		w.Logf("it did not run: %v", err)
	}
}
