package harness

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"playbook/golden/rig"
	"playbook/golden/rig/tree"
)

func TestARepoFromTheHomeReplacesTheOriginals(t *testing.T) {
	for driver, skill := range map[rig.Driver]string{rig.Claude: "~/.claude/skills/chores/SKILL.md", rig.Codex: "~/.codex/skills/chores/SKILL.md"} {
		t.Run(driver.Name(), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, driver)
			script := filepath.Dir(w.hooksFile) + "/hooks/mark.sh"
			w.Write(w.rulesFile, "RULE-OWN\n")
			w.Write(skill, "---\nname: chores\ndescription: Does the chores\n---\nDo them.\n")
			w.Write(script, "#!/bin/sh\n"+w.markCommand("script")+"\n")
			w.Write(w.hooksFile, fmt.Sprintf(`{"hooks": {"PreToolUse": [%s, {"hooks": [{"type": "command", "command": %q}, %s]}, %s]}}`,
				w.hookGroup("plain"), script, `{"type": "command", "statusMessage": "Stays", "command": `+rig.Quote(w.markCommand("stays"))+`}`, w.hookGroup("last")))
			if driver == rig.Codex {
				w.TrustCodexHooks(w.CodexHooks()...)
			}
			expectOnce := func(skillName string, hooks ...string) {
				t.Helper()
				w.run(rig.Shell("true"))
				if first := w.session.First(); strings.Count(first, "RULE-OWN") != 1 || strings.Count(first, "- "+skillName) != 1 {
					t.Errorf("want the rule and the skill %s once each:\n%s", skillName, first)
				}
				if fired := strings.Fields(w.Read(w.hookLog())); !slices.Equal(slices.Sorted(slices.Values(fired)), hooks) {
					t.Errorf("hooks fired: %v, want %v", fired, hooks)
				}
			}
			before := tree.Read(w.Home)
			report := strings.Split(strings.TrimSpace(w.Playbook("init", w.repo, "--from-home")), "\n")
			install := func() {
				w.Exec("sh", "-c", strings.Replace(report[len(report)-1], "playbook", rig.Binary(), 1))
			}
			install()
			w.Playbook("uninstall", "--purge")
			if difference := tree.Diff(before, tree.Read(w.Home)); difference != "" {
				t.Fatal(difference)
			}

			install()
			name, text := "chores", "---\nname: chores\ndescription: EDITED\n---\n"
			if w.Write(filepath.Join(w.repo, "skills/chores/SKILL.md"), text); driver == rig.Codex {
				name = "edited" // Codex shows the model no description.
				w.Write(filepath.Join(w.repo, "skills/chores/SKILL.md"), strings.Replace(text, "chores", name, 1))
			} else {
				name += ": EDITED"
			}
			expectOnce(name, "last", "plain", "script", "stays")

			// After an edit the originals return one by one, each to the position that Codex trusts it in.
			w.appendOwnHook("own-later")
			w.trustOwnHooks()
			w.uninstall()
			expectOnce("chores", "last", "own-later", "plain", "script", "stays")
		})
	}
}

func TestBlockingHooksStillBlockAfterATakeover(t *testing.T) {
	t.Parallel()
	w := newWorld(t, rig.Claude)
	const library = `deny() { grep -q "$1" || exit 0; echo "DENIED-$2" >&2; exit 2; }` + "\n"
	script := func(library, word, mark string) string {
		return fmt.Sprintf("#!/bin/sh\n. \"$(dirname \"$0\")/%s\"\ndeny %s %s\n", library, word, mark)
	}
	w.Write("~/.claude/lib/common.sh", library)
	w.Write("~/.claude/hooks/outer.sh", script("../lib/common.sh", "first.txt", "OUTER"))
	w.Write("~/.claude/hooks/parts/deny.sh", library)
	w.Write("~/.claude/hooks/inner.sh", script("parts/deny.sh", "second.txt", "INNER"))
	w.Write(w.hooksFile, `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [
		{"type": "command", "command": "~/.claude/hooks/outer.sh"},
		{"type": "command", "command": "~/.claude/hooks/inner.sh"}]}]}}`)
	w.Playbook("init", w.repo, "--from-home")
	w.Playbook("install", "personal", "--from", w.repo, "--take-over")
	w.Write("~/.claude/hooks/inner.sh", "#!/bin/sh\n") // Only the repo's copy can block now.

	w.run(rig.Shell("echo ran >first.txt"), rig.Shell("echo ran >second.txt"), rig.Shell("echo ran >third.txt"))
	for file, mark := range map[string]string{"first.txt": "DENIED-OUTER", "second.txt": "DENIED-INNER"} {
		if w.Read(file) != "" || !strings.Contains(w.session.Last(), mark) {
			t.Errorf("the write to %s was not blocked with %s", file, mark)
		}
	}
	if w.Read("third.txt") != "ran\n" {
		t.Error("an ordinary command did not run")
	}
}

func TestTakeoverKeepsAPredecessorsPluginAsleep(t *testing.T) {
	t.Parallel()
	w := newWorld(t, rig.Claude)
	w.Write(w.repo+"/.claude-plugin/plugin.json", `{"name": "agent-playbook"}`)
	w.Write(w.repo+"/.claude-plugin/marketplace.json", `{"name": "m", "owner": {"name": "x"}, "plugins": [{"name": "agent-playbook", "source": "./"}]}`)
	w.Write(w.repo+"/hooks/hooks.json", `{"hooks": {"PreToolUse": [`+w.hookGroup("plugin")+`]}}`)
	for _, args := range [][]string{{"plugin", "marketplace", "add", w.repo}, {"plugin", "install", "agent-playbook@m"}} {
		if output, err := w.Harness(rig.Claude, args...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	w.Playbook("install", "--take-over", "--harness", "claude")
	w.expectFired(map[string]int{"plugin": 0})
	w.uninstall()
	w.expectFired(map[string]int{"plugin": 1})
}
