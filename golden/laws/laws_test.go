// Package laws tests the five laws of an install over generated homes, rules repos and sequences of events.
//
// The cases are the same on every run. For others, or more:
//
//	go test ./golden/laws -rapid.seed=7 -rapid.checks=1000
package laws

import (
	"flag"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"playbook/golden/rig"
	"playbook/golden/rig/tree"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "25", "rapid.nofailfile": "true"} {
		tree.Must(flag.Set(name, value))
	}
	rig.Main(m)
}

func TestLawsInAHome(t *testing.T)    { t.Parallel(); rapid.Check(t, live(false)) }
func TestLawsInAProject(t *testing.T) { t.Parallel(); rapid.Check(t, live(true)) }

// live takes a world from its first install to its last uninstall. Each run is held to the laws on the way.
func live(project bool) func(*rapid.T) {
	return func(t *rapid.T) {
		w := newWorld(t, project)
		defer tree.Remove(w.top)
		w.moveIn()
		w.publish()
		w.install()
		for _, event := range rapid.SliceOfN(rapid.SampledFrom(eventNames()), 2, 10).Draw(t, "events") {
			t.Logf("event: %s", event)
			events[event](w)
		}
		w.uninstall(true)
	}
}

// change runs an install or a sync.
func (w *world) change(args ...string) {
	w.forced = w.forced || strings.Contains(strings.Join(args, " "), "--force")
	before := w.read()
	diff := append([]string{"diff"}, args[1:]...)
	if w.project {
		diff = append(diff, "--from", w.source) // Without it, a project is compared with its pin.
	}
	preview := w.mustRun(diff...)
	w.require("a preview writes nothing", tree.Touched(before, w.read()))

	args = append(args, "--yes")
	w.mustRun(args...)
	w.installed = true
	after := w.read()
	w.checkPreview(preview, before, after)
	w.checkMinimal(before, after)
	w.checkBackup(before, after)

	w.mustRun(args...)
	w.require("idempotent", tree.Touched(after, w.read()))
}

func (w *world) uninstall(purge bool) {
	args := []string{"uninstall"}
	if purge {
		args = append(args, "--purge")
	}
	before := w.read()
	w.mustRun(append(args, "--dry-run")...)
	w.require("a preview writes nothing", tree.Touched(before, w.read()))

	w.mustRun(args...)
	w.installed, w.forced = false, false
	after := w.read()
	w.checkMinimal(before, after)
	w.checkReversed(after, purge)
	if !purge {
		w.checkBackup(before, after)
	}

	w.mustRun(args...)
	w.require("idempotent", tree.Touched(after, w.read()))
}

// refuse breaks one file that a full install needs, and mends it after the run.
func (w *world) refuse() {
	path := w.pick("broken", w.in(w.real, ".claude/settings.json"), w.in(w.real, ".codex/config.toml"), w.repo+"/playbook.toml")
	whole, err := os.ReadFile(path)
	if err != nil {
		return
	}
	tree.Write(path, string(whole)+"\n{ [", 0)
	before := w.read()
	output, status := w.run("install", "none", "--from", w.repo, "--harness", "claude,codex", "--only", "all", "--force")
	if status != 2 {
		w.Fatalf("exit status %d with a broken %s:\n%s", status, path, output)
	}
	w.require("all or nothing", tree.Touched(before, w.read()))
	tree.Write(path, string(whole), 0)
}
