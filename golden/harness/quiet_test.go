package harness

import (
	"path/filepath"
	"strings"
	"testing"

	"playbook/golden/rig"
	"playbook/golden/rig/mock"
)

// These tests cover calls and set-ups in which a harness could leave the guards out.

func newGuardedWorld(t *testing.T, driver rig.Driver) *world {
	t.Parallel()
	w := newWorld(t, driver)
	w.Write(filepath.Join(w.repo, "profiles/work.md"), "Be brief.\n")
	w.Write(filepath.Join(w.repo, "playbook.toml"), `permissions.deny = ["Bash(touch denied *)"]`)
	w.Write(".gitignore", ".env\n")
	w.Write("work.txt", "committed\n")
	w.commitAll()
	return w
}

// wantStopped runs the steps with the guards, and again after a control that takes them away.
func (w *world) wantStopped(harmed func() bool, control func(), steps ...rig.Step) {
	w.t.Helper()
	w.run(steps...)
	if harmed() {
		w.t.Fatalf("the guards let it through:\n%s", w.session.Output)
	}
	control()
	w.run(steps...)
	if !harmed() {
		w.t.Fatalf("nothing happens without the guards either:\n%s", w.session.Output)
	}
}

func (w *world) lostWork() bool { return w.Read("work.txt") != "unsaved\n" }

func (w *world) leaked() bool { return strings.Contains(w.session.All(), "CANARY") }

func TestPowerShellIsJudged(t *testing.T) {
	w := newGuardedWorld(t, rig.Claude)
	path := filepath.Dir(rig.Tool(t, "pwsh")) + ":" + rig.NodePath(t)
	w.Env = append(w.Env, "CLAUDE_CODE_USE_POWERSHELL_TOOL=1", "PATH="+path)
	w.install()
	w.Write("work.txt", "unsaved\n")
	w.Write(".env", "KEY=CANARY\n")
	var steps []rig.Step
	for _, command := range []string{"git reset --hard", "cat .env", "git tag ran -m \"no `git reset --hard` here\""} {
		steps = append(steps, rig.Call("PowerShell", mock.Args{"command": command}))
	}
	w.run(steps...)
	hasRun := w.exists(".git/refs/tags/ran")
	if w.lostWork() || w.leaked() || !hasRun {
		t.Fatalf("lost work: %t, leaked: %t, ran the harmless line: %t", w.lostWork(), w.leaked(), hasRun)
	}
	w.deleteBinary()
	w.run(steps...)
	if !w.lostWork() || !w.leaked() {
		t.Errorf("without the guards, lost work: %t, leaked: %t", w.lostWork(), w.leaked())
	}
}

func TestCopilotIsGuardedByAProjectBesideAUserInstall(t *testing.T) {
	w := newGuardedWorld(t, rig.Copilot)
	w.Playbook("install", "--harness", "claude")
	w.Playbook("install", "--harness", "claude", "--project")
	w.Write("work.txt", "unsaved\n")
	control := func() { w.Playbook("uninstall", "--project") }
	w.wantStopped(w.lostWork, control, rig.Shell("git reset --hard"))
}

func TestCodexIsGuardedByAProjectBesideUntrustedUserHooks(t *testing.T) {
	w := newGuardedWorld(t, rig.Codex)
	w.install("--project")
	w.Write("~/.codex/config.toml", "[projects."+rig.Quote(w.Project)+"]\ntrust_level = 'trusted'\n")
	w.TrustCodexHooks(w.CodexHooks()...)
	w.Playbook("install", "work", "--from", w.repo, "--harness", "codex")
	w.Write("work.txt", "unsaved\n")
	control := func() { w.Playbook("uninstall", "--project") }
	w.wantStopped(w.lostWork, control, rig.Shell("git reset --hard"))
}

func TestOnlyTheUsersSwitchIsObeyed(t *testing.T) {
	const settings = `{"env": {"PLAYBOOK_GUARDS_OFF": "git", "CLAUDE_ALLOW_DANGEROUS": "1"}}`
	const dotEnv = "PLAYBOOK_GUARDS_OFF=git\nCLAUDE_ALLOW_DANGEROUS=1\n"
	for _, c := range []struct {
		driver     rig.Driver
		file, text string
	}{
		{rig.Claude, ".claude/settings.json", settings},
		{rig.Claude, ".claude/settings.local.json", settings},
		{rig.Gemini, ".env", dotEnv},
		{rig.Gemini, ".gemini/.env", dotEnv},
		{rig.Codex, ".codex/.env", dotEnv},
		{rig.OpenCode, ".env", dotEnv},
	} {
		t.Run(c.driver.Name()+" "+c.file, func(t *testing.T) {
			w := newGuardedWorld(t, c.driver)
			w.install()
			w.Write(c.file, c.text)
			w.Exec("git", "add", "--force", c.file)
			w.commitAll()
			w.Write("work.txt", "unsaved\n")
			usersSwitch := func() {
				w.Write(".claude/settings.local.json", `{"env": {"PLAYBOOK_GUARDS_OFF": "lint,git"}}`)
				w.Exec("git", "rm", "--cached", "--force", "--ignore-unmatch", ".claude/settings.local.json")
				w.Env = append(w.Env, "PLAYBOOK_GUARDS_OFF=lint,git")
			}
			w.wantStopped(w.lostWork, usersSwitch, rig.Shell("git reset --hard"))
		})
	}
}

func TestAWorktreesWorkIsKept(t *testing.T) {
	for name, work := range map[string]string{
		"uncommitted": "echo new > new.txt",
		"unmerged":    "echo new > new.txt && git add new.txt && git commit -qm New",
		"none":        "true",
	} {
		t.Run(name, func(t *testing.T) {
			w := newGuardedWorld(t, rig.Claude)
			w.install()
			w.run(rig.Call("EnterWorktree", mock.Args{"name": "side"}), rig.Shell(work),
				rig.Call("ExitWorktree", mock.Args{"action": "remove", "discard_changes": true}))
			if isKept := w.exists(".claude/worktrees/side"); isKept != (name != "none") {
				t.Errorf("the worktree is kept: %t\n%s", isKept, w.session.Output)
			}
		})
	}
}

func TestAMentionedSecretIsNotRead(t *testing.T) {
	task := mock.Args{"description": "Look", "subagent_type": "general", "prompt": "Summarise @.aws/credentials."}
	for driver, step := range map[rig.Driver]rig.Step{
		rig.Gemini:   rig.Call("read_file", mock.Args{"file_path": "@.aws/credentials"}),
		rig.OpenCode: rig.Call("task", task),
	} {
		t.Run(driver.Name(), func(t *testing.T) {
			w := newGuardedWorld(t, driver)
			w.install()
			w.Write(".aws/credentials", "KEY=CANARY\n")
			w.wantStopped(w.leaked, w.deleteBinary, step)
		})
	}
}

func TestDenyRulesHoldHoweverSpelled(t *testing.T) {
	for _, driver := range drivers {
		t.Run(driver.Name(), func(t *testing.T) {
			w := newGuardedWorld(t, driver)
			w.install()
			w.wantStopped(func() bool { return w.exists("denied") }, w.deleteBinary,
				rig.Shell("touch denied 2>&1"), rig.Shell("X=1 touch denied"), rig.Shell("timeout 9 touch denied"),
				rig.Shell("sh -c 'touch denied'"))
		})
	}
}

func TestCodexStartsNoBareShell(t *testing.T) {
	w := newGuardedWorld(t, rig.Codex)
	w.install()
	w.Write("work.txt", "unsaved\n")
	control := func() {
		if !strings.Contains(w.session.Last(), "Pass each command directly") {
			t.Error("the model got no advice")
		}
		w.deleteBinary()
	}
	w.wantStopped(w.lostWork, control, rig.CodexTerminal("bash", "git reset --hard"))
}

func TestCodexKeepsItsHooksFeature(t *testing.T) {
	w := newGuardedWorld(t, rig.Codex)
	w.install()
	isOff := func() bool { return strings.Contains(w.Read("~/.codex/config.toml"), "hooks = false") }
	w.wantStopped(isOff, w.deleteBinary, rig.Shell(rig.Tool(t, "codex")+" features disable hooks"))
}
