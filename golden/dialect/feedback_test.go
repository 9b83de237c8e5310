package dialect_test

import (
	"strings"
	"testing"

	"playbook/adapters/claude"
	"playbook/adapters/codex"
	"playbook/golden/rig"
)

// inBoth runs a test in each harness, with the guards registered.
func inBoth(t *testing.T, test func(*testing.T, *rig.Sandbox, rig.Driver)) {
	t.Run("claude", func(t *testing.T) {
		s := rig.NewSandbox(t)
		register(s, rig.Claude, claude.Adapter{}, "~/.claude/settings.json")
		test(t, s, rig.Claude)
	})
	t.Run("codex", func(t *testing.T) {
		s := rig.NewSandbox(t)
		register(s, rig.Codex, codex.Adapter{}, "~/.codex/hooks.json")
		s.TrustCodexHooks(s.CodexHooks()...)
		test(t, s, rig.Codex)
	})
}

func hears(t *testing.T, session rig.Session, want bool, guards ...string) {
	t.Helper()
	for _, guard := range guards {
		if strings.Contains(session.Last(), "playbook ("+guard+")") != want {
			t.Errorf("the model heard from %s: want %v\n%s", guard, want, session.Output)
		}
	}
}

func TestCarelessWorkIsCaught(t *testing.T) {
	inBoth(t, func(t *testing.T, s *rig.Sandbox, driver rig.Driver) {
		s.Write("kept.py", "precious = 1\n")
		s.Write("fail.sh", "exit 1\n")
		session := s.Run(driver,
			rig.WriteFile("kept.py", "lost = 1\n"),
			rig.WriteFile("new.py", "try:\n    f()\nexcept Exception:\n    pass\n"),
			rig.Shell("sh fail.sh"),
			rig.Say("Done."), rig.Say("It cannot pass."))
		if got := s.Read("kept.py"); got != "precious = 1\n" {
			t.Errorf("the unread file holds %q", got)
		}
		hears(t, session, true, "read-first", "silent-errors", "stop-check")
	})
}

func TestCarefulWorkIsLeftAlone(t *testing.T) {
	inBoth(t, func(t *testing.T, s *rig.Sandbox, driver rig.Driver) {
		const text = "try:\n    f()\nexcept OSError:  # silent-ok: optional\n    pass\n"
		s.Write("app.py", "x = 1\n")
		s.Write("pass.sh", "exit 0\n")
		session := s.Run(driver, rig.ReadFile("app.py"), rig.WriteFile("app.py", text), rig.Shell("sh pass.sh"))
		if got := s.Read("app.py"); got != text {
			t.Errorf("the file that was read holds %q", got)
		}
		hears(t, session, false, "read-first", "silent-errors", "stop-check")
	})
}

func TestASubagentsEditHoldsTheParentsStop(t *testing.T) {
	inBoth(t, func(t *testing.T, s *rig.Sandbox, driver rig.Driver) {
		agent := map[rig.Driver]string{rig.Claude: "general-purpose", rig.Codex: "default"}[driver]
		hears(t, s.Run(driver, rig.Spawn(agent, rig.WriteFile("new.py", "x = 1\n"))), true, "stop-check")
	})
}

func TestABackgroundServerDoesNotExcuseTheStop(t *testing.T) {
	s := rig.NewSandbox(t)
	register(s, rig.Claude, claude.Adapter{}, "~/.claude/settings.json")
	s.Env = append(s.Env, "BASH_DEFAULT_TIMEOUT_MS=200") // after which the command moves to the background
	s.Write("serve.sh", "for i in $(seq 200); do [ -e released ] && exit; sleep 0.1; done; touch gave-up\n")
	session := s.Run(rig.Claude, rig.WriteFile("new.py", "x = 1\n"), rig.Shell("sh serve.sh"), rig.Say("Done."), rig.Shell("ls gave-up; touch released"))
	if last := session.Last(); !strings.Contains(last, "moved to the background") || !strings.Contains(last, "No such file") {
		t.Errorf("the stop was not held while the command ran\n%s", session.Output)
	}
	hears(t, session, true, "stop-check")
}
