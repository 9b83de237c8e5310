//go:build unix

package faults

import (
	"syscall"
	"testing"

	"playbook/golden/rig/trace"
	"playbook/golden/rig/tree"
)

func takeover(h *home) []string {
	repo := h.top + "/mine"
	tree.Remove(repo)
	h.mustRun("init", repo, "--from-home")
	install := []string{"install", "personal", "--from", repo, "--harness", "claude", "--only", "rules,skills,env"}
	h.mustRun(install...)
	return append(install, "--take-over")
}

// The home's variable equals its replacement, so only the receipt tells whose it is.
func TestKillAtEachWriteOfUndoingATakeover(t *testing.T) {
	t.Parallel()
	undo := func(h *home) []string { h.mustRun(takeover(h)...); return []string{"uninstall", "--purge"} }
	atEachWrite(t, nil, scenario{prepare: undo}, func(t *trial) {
		t.run(once(trace.Kill))
		t.requireReversible()
	})
}

func TestKillAtEachWriteOfATakeover(t *testing.T) {
	t.Parallel()
	atEachWrite(t, nil, scenario{prepare: takeover}, func(t *trial) {
		t.run(once(trace.Kill))
		t.requireWholeFiles()
		if t.nth%3 == 1 {
			// A sync without the flag does not leave the takeover half done.
			t.mustRun("sync")
			if now := inUse(t.read()); tree.Diff(inUse(t.before), now) != "" {
				t.require("after a sync", inUse(t.whole), now)
			}
		}
		t.requireRecovery()
	})
}

func TestKillAtEachWriteOfGivingOriginalsBack(t *testing.T) {
	t.Parallel()
	giveBack := func(h *home) []string {
		h.mustRun(takeover(h)...)
		return []string{"install", "none", "--from", h.top + "/rules"}
	}
	atEachWrite(t, nil, scenario{prepare: giveBack}, func(t *trial) {
		t.run(once(trace.Kill))
		t.requireWholeFiles()
		if t.nth%2 == 0 {
			t.mustRun(t.args...)
			t.require("after the run was repeated", inUse(t.whole), inUse(t.read()))
		}
		t.requireReversible()
	})
}

func TestFaultAtEachWriteOfARestore(t *testing.T) {
	t.Parallel()
	restore := func(h *home) []string {
		h.mustRun(h.install("--force", "--only", "rules,skills")...)
		return []string{"restore", "first", "--yes"}
	}
	atEachWrite(t, nil, scenario{prepare: restore}, func(t *trial) {
		if t.nth%2 == 0 {
			t.run(once(trace.Kill))
			t.requireWholeFiles()
		} else if r := t.run(once(trace.Verdict(syscall.EIO))); r.status != 0 {
			t.requireRefusal(r, t.before, "Nothing was changed")
		}
		t.mustRun(t.args...)
		if diff := tree.Diff(t.pristine, t.read().Without(".local")); diff != "" {
			t.Fatalf("after the restore was repeated:\n%s", diff)
		}
		t.requireReversible()
	})
}
