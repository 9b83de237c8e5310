package state

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"playbook/hooks"
)

func session(dir, id string, later time.Duration) *hooks.Call {
	return &hooks.Call{Event: hooks.Event{SessionID: id}, StateDir: dir, Now: time.Now().Add(later)}
}

func TestParallelHooksClaimOnceAndLoseNoRecord(t *testing.T) {
	dir := t.TempDir()
	for round := range 20 {
		call := session(dir, "s", time.Duration(round)*time.Hour)
		var wins atomic.Int32
		var hooksRunning sync.WaitGroup
		for i := range 16 {
			hooksRunning.Go(func() {
				Of(call, "log").Append(i)
				if Of(call, "note").ClaimEvery(time.Minute) {
					wins.Add(1)
				}
			})
		}
		hooksRunning.Wait()
		if records := Records[int](Of(call, "log")); wins.Load() != 1 || len(records) != 16*(round+1) {
			t.Fatalf("round %d: %d claims, %d records", round, wins.Load(), len(records))
		}
	}
}

func TestANewSessionRemovesIdleOnes(t *testing.T) {
	dir := t.TempDir()
	const day = 24 * time.Hour
	idle, busy := Of(session(dir, "idle", 0), "mark"), Of(session(dir, "busy", 6*day), "mark")
	idle.Claim()
	busy.Claim()
	Of(session(dir, "new", 8*day), "mark").Claim()
	if _, err := os.Stat(filepath.Dir(idle.path)); err == nil {
		t.Error("the idle session remains")
	}
	if _, kept := busy.Time(); !kept {
		t.Error("the busy session is gone")
	}
}

func TestNamesCannotLeaveTheFolder(t *testing.T) {
	dir := t.TempDir()
	if !Of(session(dir, "../../x", 0), "mark", "../../y").Claim() {
		t.Fatal("no claim")
	}
	if found, _ := filepath.Glob(filepath.Join(dir, "sessions/*/mark-*")); len(found) != 1 {
		t.Errorf("found %v", found)
	}
	if nameless := Of(session(dir, "", 0), "mark"); nameless.Claim() || nameless.Replace(1) {
		t.Error("a call without a session was remembered")
	}
}
