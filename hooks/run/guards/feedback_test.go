package guards

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"playbook/hooks"
)

func TestFeedbackWorksWithoutSessionRecords(t *testing.T) {
	project, stateDir := t.TempDir(), t.TempDir()
	file := filepath.Join(project, "a.py")
	if err := os.WriteFile(file, []byte("try: f()\nexcept: pass\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	write := []hooks.FileEdit{{Path: file, Whole: true}}
	var rules []string
	for _, event := range []hooks.Event{
		{Moment: hooks.Start},
		{Moment: hooks.BeforeTool, Action: hooks.Edit, Edits: write},
		{Moment: hooks.BeforeTool, Action: hooks.Edit, Edits: write[:0], AgentID: "1", AgentType: "reviewer"},
		{Moment: hooks.BeforeTool, Action: hooks.Spawn, Spawn: hooks.SpawnRequest{AgentType: "reviewer"}},
		{Moment: hooks.AfterTool, Action: hooks.Edit, Edits: write},
		{Moment: hooks.AfterTool, Action: hooks.Shell, Command: "pytest", Failed: true},
		{Moment: hooks.Stop},
	} {
		event.Dir, event.SessionID = project, "s"
		call := &hooks.Call{
			Event: event, Policy: &hooks.Policy{ReadOnlyAgents: []string{"reviewer"}},
			Now: time.Now(), StateDir: stateDir, Getenv: func(string) string { return "" },
		}
		for _, guard := range feedback() {
			for _, verdict := range guard.Check(call) {
				rules = append(rules, verdict.Rule)
			}
		}
	}
	if want := []string{"unread-overwrite", "read-only-agent", "silent-error", "unverified-edits"}; !slices.Equal(rules, want) {
		t.Errorf("rules %v, want %v", rules, want)
	}
}
