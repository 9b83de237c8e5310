//go:build unix

package faults

import (
	"os"
	"strings"
	"sync"
	"testing"

	"playbook/golden/rig/trace"
	"playbook/golden/rig/tree"
	"playbook/internal/fsutil"
)

func TestReadOnlyFolder(t *testing.T) {
	asRootAndUser(t, func(h *home) {
		for _, folder := range []string{".", ".claude", ".claude/skills", ".codex", "dotfiles"} {
			h.reset()
			h.whileReadOnly(folder, h.install()...)
			h.mustRun(h.install()...)
			if folder != "." {
				h.whileReadOnly(folder, "uninstall", "--purge")
			}
			h.requireReversible()
		}
	})
}

func (h *home) whileReadOnly(folder string, args ...string) {
	h.Helper()
	tree.Must(os.Chmod(h.path(folder), 0o555))
	before := h.read()
	r := h.run(args...)
	if args[0] == "uninstall" {
		// It does all that the folder does not hold up.
		h.requireRefusal(r, h.read(), "read-only", "Everything else is uninstalled")
	} else {
		h.requireRefusal(r, before, "read-only", "Nothing was changed")
	}
	tree.Must(os.Chmod(h.path(folder), 0o755))
}

// Skills that were copied from a package store are often read-only.
func TestForceOverAReadOnlySkill(t *testing.T) {
	asRootAndUser(t, func(h *home) {
		tree.Must(os.Chmod(h.path(".claude/skills/plan/SKILL.md"), 0o444))
		tree.Must(os.Chmod(h.path(".claude/skills/plan"), 0o555))
		h.pristine = h.read()
		h.mustRun(h.install("--force")...)
		h.requireReversible()
	})
}

// Under sudo, a file that root writes must not become root's.
func TestRootKeepsTheOwners(t *testing.T) {
	asRootAndUser(t, func(h *home) {
		h.user = nil
		h.mustRun(h.install("--force")...)
		h.requireReversible()
		for path, entry := range h.read() {
			want, _, _ := fsutil.Inode(h.pristine[path])
			if got, _, _ := fsutil.Inode(entry); got != want {
				h.Errorf("%s belonged to user %d, and now to %d", path, want, got)
			}
		}
	})
}

func TestTwentyRunsAtOnce(t *testing.T) {
	asRootAndUser(t, func(h *home) {
		h.mustRun(h.install()...)
		want := inUse(h.read())
		h.reset()
		h.atOnce(h.install())
		h.require("after 20 installs", want, inUse(h.read()))
		if backups, _ := os.ReadDir(h.path(own + "/backups")); len(backups) != 1 {
			h.Fatalf("one install should have had work to do, but there are %d backups", len(backups))
		}
		h.atOnce(h.install("--force"), []string{"uninstall"}, []string{"sync"}, h.install("--only", "env"), []string{"uninstall", "--purge"})
		h.requireReversible()
	})
}

func (h *home) atOnce(commands ...[]string) {
	var runs sync.WaitGroup
	for i := range 20 {
		runs.Go(func() {
			args := commands[i%len(commands)]
			if r := h.run(args...); r.status != 0 && (args[0] != "sync" || !strings.Contains(r.output, "nothing is installed")) {
				h.Errorf("playbook %s: exit status %d:\n%s", args[0], r.status, r.output)
			}
		})
	}
	runs.Wait()
}

// A harness that writes before each of playbook's attempts wins, and loses nothing.
func TestHarnessNeverStopsWriting(t *testing.T) {
	asRootAndUser(t, func(h *home) {
		want := h.pristine[settings]
		more := func(text string) string { return strings.Replace(text, `"mine`, `"mine!`, 1) }
		r := h.trace(h.install(), func(w trace.Write) trace.Verdict {
			if w.Call == "open" && strings.HasPrefix(w.Path, ".claude/.settings.json") {
				h.rewriteSettings(more, true)
				want.Text = more(want.Text)
			}
			return trace.Proceed
		})
		h.pristine[settings] = want
		h.requireRefusal(r, h.pristine, "settings.json", "keeps changing")
		h.mustRun(h.install()...)
		h.requireReversible()
	})
}
