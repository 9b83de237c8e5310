//go:build unix

package faults

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"playbook/golden/rig"
	"playbook/golden/rig/trace"
	"playbook/golden/rig/tree"
)

// trace runs playbook, and asks decide before each system call that would change the home.
func (h *home) trace(args []string, decide func(trace.Write) trace.Verdict) result {
	output, err := os.Create(h.top + "/output")
	tree.Must(err)
	defer output.Close()
	cmd := h.command(args...)
	cmd.Stdout = output
	cmd.Stderr = output
	status, err := trace.Run(cmd, h.dir, decide)
	if err != nil {
		rig.Unavailable(h, "cannot trace a process: %v", err)
	}
	text, err := os.ReadFile(output.Name())
	tree.Must(err)
	return result{status, string(text)}
}

// scenario is a run, and the runs that lead up to it.
type scenario struct {
	name    string
	prepare func(h *home) (args []string)
	// plain is a file system that can neither exchange two names nor refuse to replace one.
	plain bool
	// sampled leaves out most writes, unless -every-write is given.
	sampled bool
}

var everyWrite = flag.Bool("every-write", false, "try every write of the further scenarios too")

func (s scenario) sample() scenario { s.sampled = true; return s }

func forcedInstall(h *home) []string { h.mustRun(h.install()...); return h.install("--force") }

var scenarios = []scenario{
	{name: "install", prepare: func(h *home) []string { return h.install() }},
	{name: "sync", prepare: func(h *home) []string { h.mustRun(h.install()...); h.publish("two"); return []string{"sync"} }},
	{name: "force", prepare: forcedInstall},
	{name: "uninstall", prepare: func(h *home) []string { h.mustRun(h.install("--force")...); return []string{"uninstall", "--purge"} }},
	{name: "force on a plain file system", prepare: forcedInstall, plain: true, sampled: true},
	{name: "project", sampled: true, prepare: func(h *home) []string { h.becomeProject(); return h.install("--only", "rules,env") }},
	{name: "sync from git", sampled: true, prepare: func(h *home) []string {
		h.mustRun("install", "--from", h.commit("one"), "--harness", "claude,codex", "--only", "skills")
		h.commit("two")
		return []string{"sync", "--yes"}
	}},
}

// trial is one run of a scenario with a fault at one write.
type trial struct {
	*home
	scenario
	args          []string
	nth           int
	before, whole tree.Tree // before the run, and after one without a fault
}

// run makes the scenario's run. From the chosen write on, fault decides, and is told how many writes ago that was.
func (t *trial) run(fault func(since int) trace.Verdict) result {
	count := 0
	return t.trace(t.args, func(w trace.Write) trace.Verdict {
		if t.plain && w.Call == "rename2" {
			return trace.Verdict(syscall.EINVAL)
		}
		if count++; count <= t.nth {
			return trace.Proceed
		}
		return fault(count - 1 - t.nth)
	})
}

func once(v trace.Verdict) func(int) trace.Verdict {
	return func(since int) trace.Verdict {
		if since == 0 {
			return v
		}
		return trace.Proceed
	}
}

// atEachWrite counts a scenario's writes in a run without a fault, and then tests each of them in a fresh home.
func atEachWrite(t *testing.T, as *user, s scenario, test func(*trial)) {
	h := newHome(t, as)
	first := trial{home: h, scenario: s, args: s.prepare(h)}
	var writes []trace.Write
	if r := h.trace(first.args, func(w trace.Write) trace.Verdict {
		if s.plain && w.Call == "rename2" {
			return trace.Verdict(syscall.EINVAL)
		}
		writes = append(writes, w)
		return trace.Proceed
	}); r.status != 0 || len(writes) < 20 {
		t.Fatalf("exit status %d after %d writes:\n%s", r.status, len(writes), r.output)
	}
	whole := h.read()
	t.Logf("%d writes", len(writes))
	for nth, w := range writes {
		if s.sampled && !*everyWrite && nth%7 != 3 && w.Path != settings {
			continue
		}
		t.Run(fmt.Sprint(nth, " ", w.Call, " ", strings.ReplaceAll(w.Path, "/", ">")), func(t *testing.T) {
			h.T = t
			h.reset()
			args := s.prepare(h)
			test(&trial{h, s, args, nth, h.read(), whole})
		})
	}
}

func inEachScenario(t *testing.T, test func(*trial)) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			atEachWrite(t, nil, s, test)
		})
	}
}

// requireWholeFiles wants each file that a harness reads to be as it was before the run, or as it is after a whole one.
func (t *trial) requireWholeFiles() {
	now := inUse(t.read())
	for _, in := range []tree.Tree{now, inUse(t.before)} {
		for path := range in {
			entry := now[path]
			if strings.HasSuffix(path, "config.toml") {
				entry.Text = strings.TrimRight(entry.Text, "\n") + "\n" // A hard-linked file is padded until it is cut.
			}
			betweenTwoRenames := t.plain && tree.Under(path, ".claude/skills/plan") && entry.FileInfo == nil
			if !entry.Same(t.before[path]) && !entry.Same(t.whole[path]) && !betweenTwoRenames && !tree.Under(own, path) {
				t.Fatalf("%s is neither old nor new: %s %q", path, entry.Kind(), entry.Text)
			}
		}
	}
}

// requireRecovery takes turns over what comes next: the same command, a sync, or an uninstall.
func (t *trial) requireRecovery() {
	switch t.nth % 3 {
	case 0:
		t.mustRun(t.args...)
		t.require("after the run was repeated", withoutRecords(t.whole), withoutRecords(t.read()))
	case 1:
		if r := t.home.run("sync", "--yes"); r.status == 0 {
			t.mustRun("diff", "--exit-code")
		} else if !strings.Contains(r.output, "nothing is installed") {
			t.Fatalf("sync: exit status %d:\n%s", r.status, r.output)
		}
	}
	t.requireReversible()
}

func TestKillAtEachWrite(t *testing.T) {
	inEachScenario(t, func(t *trial) {
		if r := t.run(once(trace.Kill)); r.status != -1 {
			t.Fatalf("not killed: exit status %d", r.status)
		}
		t.requireWholeFiles()
		t.requireRecovery()
	})
}

func TestFailureAtEachWrite(t *testing.T) {
	inEachScenario(t, func(t *trial) {
		switch r := t.run(once(trace.Verdict(syscall.EIO))); {
		case r.status == 0: // The call had a second way, or was only clearing up.
			t.require("after a run that succeeded", inUse(t.whole).Without(".local"), inUse(t.read()).Without(".local"))
		case t.args[0] == "uninstall" && strings.Contains(r.output, "run the command again") && !strings.Contains(r.output, "Nothing was changed"):
			t.requireWholeFiles() // What has been deleted cannot be undone.
		default:
			t.requireRefusal(r, t.before, "input/output error", "Nothing was changed")
		}
		t.requireRecovery()
	})
}

// A disk that fails for good also fails the undoing.
func TestLastingFailureFromEachWrite(t *testing.T) {
	atEachWrite(t, nil, scenarios[2].sample(), func(t *trial) {
		r := t.run(func(int) trace.Verdict { return trace.Verdict(syscall.EROFS) })
		if strings.Contains(r.output, "Nothing was changed") {
			t.require("after a run that says it changed nothing", inUse(t.before), inUse(t.read()))
		}
		t.requireWholeFiles()
		t.requireRecovery()
	})
}

// A harness reads its settings, adds to them and writes them back, in place or by a rename, in the instant before a write.
func TestHarnessWritesAtEachWrite(t *testing.T) {
	asRootAndUser(t, func(h *home) {
		atEachWrite(h.T, h.user, scenarios[1].sample(), func(t *trial) {
			changed := func(text string) string { return strings.Replace(text, `"mine"`, `"newer"`, 1) }
			r := t.run(func(since int) trace.Verdict {
				if since == 0 {
					t.rewriteSettings(changed, t.nth%2 == 0 == (t.user == nil))
				}
				return trace.Proceed
			})
			if text := t.read()[settings].Text; r.status != 0 || text != changed(t.whole[settings].Text) {
				t.Fatalf("exit status %d:\n%s\nThe settings are:\n%s", r.status, r.output, text)
			}
			entry := t.pristine[settings]
			entry.Text = changed(entry.Text)
			t.pristine[settings] = entry
			t.requireReversible()
		})
	})
}

func (h *home) rewriteSettings(change func(string) string, byRename bool) {
	text, err := os.ReadFile(h.path(settings))
	tree.Must(err)
	written := h.path(settings)
	if byRename {
		written += ".tmp"
	}
	tree.Write(written, change(string(text)), 0o600)
	h.user.give(written)
	tree.Must(os.Rename(written, h.path(settings)))
}
