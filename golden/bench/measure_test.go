package main

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"playbook/golden/rig"
)

func shellWorld(t *testing.T) (*world, func(script string) probe) {
	if runtime.GOOS != "linux" || !exists(gnuTime) {
		rig.Unavailable(t, "the benchmarks need Linux and GNU time")
	}
	w := (&bench{scratch: t.TempDir(), maxRuns: 3}).newWorld("test")
	return w, func(script string) probe { return probe{world: w, args: []string{"sh", "-c", script}} }
}

func TestWrongResultFails(t *testing.T) {
	_, sh := shellWorld(t)
	unverified := sh("true")
	unverified.verify = func() { fail("no files") }
	for want, p := range map[string]probe{"exit status 3": sh("exit 3"), "surprise": sh("echo surprise").printing(silence), "no files": unverified} {
		if err := try(func() { p.run() }); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want a failure with %q, got %v", want, err)
		}
	}
}

func TestRoundsTakeTurns(t *testing.T) {
	w, sh := shellWorld(t)
	results := w.measure([]probe{sh("printf a >>order"), sh("printf b >>order")}, time.Hour)
	order := read(filepath.Join(w.dir, "order"))
	if want := "ab" + "ba" + "ab"; !strings.HasSuffix(order, want) {
		t.Errorf("ran in the order %s, want it to end in %s", order, want)
	}
	if len(results[0].samples) != 3 || len(results[0].samples) != len(results[1].samples) {
		t.Errorf("want the same three rounds for both, got %v", results)
	}
}

func TestPeakIsTheChildsOwn(t *testing.T) {
	_, sh := shellWorld(t)
	ballast := strings.Repeat("x", 64<<20)
	_, small := sh("true").runForPeak()
	_, large := sh("dd if=/dev/zero of=/dev/null bs=32M count=1").runForPeak()
	if small > 16 || large < 32 {
		t.Errorf("peaks of %.1f and %.1f MB, want under 16 and over 32", small, large)
	}
	runtime.KeepAlive(ballast)
}
