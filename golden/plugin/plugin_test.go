// Package plugin installs what `playbook export plugin` writes into the real Claude Code.
package plugin

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"playbook/golden/rig"
)

func TestMain(m *testing.M) { rig.MainIsolated(m) }

func claudePlugin(t *testing.T, s *rig.Sandbox, args ...string) {
	t.Helper()
	if output, err := s.Harness(rig.Claude, append([]string{"plugin"}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("claude plugin %v: %v\n%s", args, err, output)
	}
}

func install(t *testing.T, s *rig.Sandbox, args ...string) (dir string) {
	t.Helper()
	dir = filepath.Join(s.Root, "my plugin")
	s.Playbook(append([]string{"export", "plugin", dir, "--name", "team"}, args...)...)
	claudePlugin(t, s, "validate", "--strict", dir)
	claudePlugin(t, s, "validate", "--strict", filepath.Join(dir, ".claude-plugin", "plugin.json"))
	claudePlugin(t, s, "marketplace", "add", dir)
	claudePlugin(t, s, "install", "team@team")
	return dir
}

func wantOnce(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if count := strings.Count(text, want); count != 1 {
			t.Fatalf("%q reached the model %d times", want, count)
		}
	}
}

func TestStarterReachesASessionAndItsGuardsFireOnce(t *testing.T) {
	t.Parallel()
	s := rig.NewSandbox(t)
	install(t, s, "work")
	s.Write("work.txt", "committed\n")
	s.Exec("git", "add", ".")
	s.Exec("git", "commit", "-qm", "Start")
	s.Write("work.txt", "unsaved\n")
	for runs, also := range [][]string{nil, {"--project"}, {"--project=false"}} {
		if also != nil {
			s.Playbook(append([]string{"install", "--harness", "claude", "--only", "guards"}, also...)...)
		}
		session := s.Run(rig.Claude, rig.Shell("git reset --hard"))
		wantOnce(t, session.First(), "Get a fresh review.", "team:triage", "team:playbook-reviewer")
		if s.Read("work.txt") != "unsaved\n" {
			t.Fatalf("with %v, the guard let the work be lost", also)
		}
		if ledger := s.Read(".harness/ledger.jsonl"); strings.Count(ledger, "hard-reset") != runs+1 {
			t.Fatalf("with %v, the ledger should have %d stops:\n%s", also, runs+1, ledger)
		}
	}
}

func TestLongRulesArriveWholeAndAnExportUpdatesThem(t *testing.T) {
	t.Parallel()
	s := rig.NewSandbox(t)
	var lines []string
	for i := range 600 {
		lines = append(lines, fmt.Sprintf("Rule %04d holds for every task, however small it is.", i))
	}
	rules := filepath.Join(s.Root, "rules")
	s.Write(rules+"/AGENTS.md", strings.Join(lines, "\n"))
	s.Write(rules+"/playbook.toml", "[hooks.greet]\nevent = 'SessionStart'\ncommand = '{repo}/hooks/greet.sh'\n")
	s.Write(rules+"/hooks/greet.sh", "#!/bin/sh\necho HOOK-RAN\n")
	dir := install(t, s, "--from", rules)
	wantOnce(t, s.Run(rig.Claude).First(), append(lines, "HOOK-RAN")...)

	s.Write(rules+"/AGENTS.md", `{"decision": "NEW-RULE"}`)
	s.Playbook("export", "plugin", dir, "--from", rules)
	claudePlugin(t, s, "update", "team@team")
	first := s.Run(rig.Claude).First()
	if wantOnce(t, first, "NEW-RULE"); strings.Contains(first, lines[599]) {
		t.Error("the old rules are still loaded")
	}
}
