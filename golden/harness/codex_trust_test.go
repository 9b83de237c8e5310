package harness

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"playbook/adapters/codex"
	"playbook/golden/rig"
	"playbook/internal/edit"
)

func TestCodexTrustIsGivenOnlyOnRequest(t *testing.T) {
	t.Parallel()
	w := newWorld(t, rig.Codex)
	w.writeRepo()
	w.Playbook("install", "work", "--from", w.repo, "--harness", "codex", "--skip", "mcp")
	all := w.CodexHooks()
	if len(all) < 2 || len(untrusted(all)) != len(all) {
		t.Fatalf("want the guards and the repo's hook, all untrusted; got %+v", all)
	}
	w.expectFired(map[string]int{"repo": 0})

	w.install()
	if hooks := w.CodexHooks(); len(hooks) != len(all) || len(untrusted(hooks)) > 0 {
		t.Fatalf("want all trusted; got %+v", hooks)
	}
	w.expectFired(map[string]int{"repo": 1})

	settings := filepath.Join(w.repo, "playbook.toml")
	w.Write(settings, w.Read(settings)+"\n[hooks.added]\nevent = \"PreToolUse\"\ncommand = "+rig.Quote(w.markCommand("later"))+"\n")
	w.Playbook("sync")
	if hooks := untrusted(w.CodexHooks()); len(hooks) != 1 || !strings.Contains(hooks[0].Command, "later") {
		t.Fatalf("want only the later hook untrusted; got %+v", hooks)
	}
	w.expectFired(map[string]int{"repo": 1, "later": 0})
}

func TestCodexKeepsTrustInHooksBeforeAndAfterOurs(t *testing.T) {
	t.Parallel()
	w := newWorld(t, rig.Codex)
	w.writeRepo()
	w.writeOwnThings()
	w.install("--skip", "mcp")
	w.appendOwnHook("own-after")
	w.trustOwnHooks()

	for _, stage := range []struct {
		name     string
		change   func()
		repoHook int
	}{
		{"sync", func() { w.Playbook("sync") }, 1},
		{"a sync that drops the repo's hook", func() {
			w.Write("~/.config/playbook/local.toml", `disable = ["hook:mark"]`)
			w.Playbook("sync")
		}, 0},
		{"uninstall", w.uninstall, 0},
		{"a second install", func() {
			w.Write("~/.config/playbook/local.toml", "")
			w.install("--skip", "mcp")
		}, 1},
	} {
		t.Log("after", stage.name)
		stage.change()
		hooks := w.CodexHooks()
		if len(untrusted(hooks)) > 0 || stage.name == "uninstall" && len(hooks) != 2 {
			t.Fatalf("got %+v", hooks)
		}
		w.expectFired(map[string]int{"own": 1, "own-after": 1, "repo": stage.repoHook})
	}
}

func TestCodexConfirmsTrustForEveryEventAndOddCommand(t *testing.T) {
	t.Parallel()
	w := newWorld(t, rig.Codex)
	w.Home = filepath.Join(w.Home, `it's a "home" é.`)
	w.must(os.Mkdir(w.Home, 0o755))
	commands := []string{`echo "a" 'b' \\ <in >out && true`, "echo é 😀 \u2028\u2029 \\u2028", "echo one\n\techo\r two \b\f\x1b\x7f", " {repo}/x.sh "}
	settings := []string{"", "matcher = 'Bash'\ntimeout = '1500ms'", "matcher = '*'\ntimeout = '20m'", "matcher = '^a<b>&.*$'"}
	var text strings.Builder
	events := codex.Adapter().Events
	for _, event := range events {
		for i, command := range commands {
			fmt.Fprintf(&text, "[hooks.%s-%d]\nevent = %q\ncommand = %s\n%s\n", strings.ToLower(event), i, event, edit.Encode(command), settings[i])
		}
	}
	w.Write(filepath.Join(w.repo, "playbook.toml"), strings.ReplaceAll(text.String(), "\x7f", `\u007f`))
	w.Write(filepath.Join(w.repo, "profiles/work.md"), "Rules\n")
	w.Write(filepath.Join(w.repo, "x.sh"), "#!/bin/sh\n")
	w.install("--only", "hooks")
	if hooks := w.CodexHooks(); len(hooks) != len(events)*len(commands) || len(untrusted(hooks)) > 0 {
		t.Fatalf("of %d hooks, these are untrusted: %+v", len(hooks), untrusted(hooks))
	}
}

func untrusted(hooks []rig.CodexHook) []rig.CodexHook {
	return slices.DeleteFunc(slices.Clone(hooks), func(hook rig.CodexHook) bool { return hook.Enabled && hook.TrustStatus == "trusted" })
}

// expectFired runs one shell command and counts the hooks' calls.
func (w *world) expectFired(want map[string]int) {
	w.t.Helper()
	w.run(rig.Shell("true"))
	for name, times := range want {
		if got := w.timesFired(name); got != times {
			w.t.Fatalf("the hook %q fired %d times, want %d", name, got, times)
		}
	}
}

func (w *world) appendOwnHook(name string) {
	var file struct {
		Hooks map[string][]json.RawMessage `json:"hooks"`
	}
	w.must(json.Unmarshal([]byte(w.Read(w.hooksFile)), &file))
	file.Hooks[w.hookEvent] = append(file.Hooks[w.hookEvent], json.RawMessage(w.hookGroup(name)))
	text, err := json.MarshalIndent(file, "", "  ")
	w.must(err)
	w.Write(w.hooksFile, string(text))
}
