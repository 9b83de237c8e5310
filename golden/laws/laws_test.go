// Package laws tests the five laws of an install over generated homes, rules repos and sequences of events.
//
// Each law runs with a fixed seed, whose cases never change, and then with a fresh one. For one seed, or more cases:
//
//	go test ./golden/laws -rapid.seed=7 -rapid.checks=1000
package laws

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"playbook/golden/rig"
	"playbook/golden/rig/tree"
)

func TestMain(m *testing.M) {
	tree.Must(flag.Set("rapid.checks", "0")) // which runs reads as not given
	tree.Must(flag.Set("rapid.nofailfile", "true"))
	rig.Main(m)
}

// A run is a seed and a number of cases.
type run struct{ seed, checks string }

// runs is what the flags name, or else the fixed seed and a fresh one. Over many test runs, the fresh cases add up.
var runs = sync.OnceValue(func() []run {
	given := func(name, fallback string) string {
		if value := flag.Lookup(name).Value.String(); value != "0" {
			return value
		}
		return fallback
	}
	fixed := run{seed: given("rapid.seed", "1"), checks: given("rapid.checks", "25")}
	if given("rapid.seed", "") != "" {
		return []run{fixed}
	}
	return []run{fixed, {seed: fmt.Sprint(rand.Uint64()), checks: given("rapid.checks", "5")}}
})

// seedFlag is held from setting rapid's flags until it has read them. They are its only way to take a seed.
var seedFlag sync.Mutex

// check tests a property with each seed, in parallel with the other tests.
func check(t *testing.T, property func(*rapid.T)) {
	t.Parallel()
	for _, r := range runs() {
		// Unlike t.Log, this also shows when the test times out.
		fmt.Printf("To repeat: go test ./golden/laws -run %s -rapid.seed=%s -rapid.checks=%s\n", t.Name(), r.seed, r.checks)
		seedFlag.Lock()
		unlock := sync.OnceFunc(seedFlag.Unlock)
		tree.Must(flag.Set("rapid.seed", r.seed))
		tree.Must(flag.Set("rapid.checks", r.checks))
		rapid.Check(t, func(t *rapid.T) {
			unlock()
			property(t)
		})
		unlock() // if there were no checks to make
	}
}

func TestLawsInAHome(t *testing.T)    { check(t, live(false)) }
func TestLawsInAProject(t *testing.T) { check(t, live(true)) }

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
	w.unseenCopy = ""
	after := w.read()
	// A run that is killed while it writes its backup leaves this, for the next backup to clear away.
	halfBackup := w.own + "/.backups.playbook-new"
	w.checkPreview(preview, before.Without(halfBackup), after.Without(halfBackup))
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
	w.unseenCopy = ""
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
