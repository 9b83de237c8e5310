package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/adapters"
)

// forget drops what the guards remember about every session.
func (w *world) forget() { check(os.RemoveAll(filepath.Join(w.own().State(), "sessions"))) }

func (b *bench) guards() {
	t := table{
		bench: b, headline: true, columns: []string{"playbook", "cc-safety-net", "empty"}, ratios: []ratio{{1, 0}, {0, 2}},
		note: b.versions("cc-safety-net", "node") + `. Each gets the same Claude Code payload, in a git repo of 100 files. playbook is the
installed copy that the hook entries call, with every guard on. It scans the written text and the staged files for secrets.`,
	}
	s := b.newWorld("guards").installStarter(b.gitRepo(tree{}.add("src/", sourceFiles(100)), 10)).session("claude", "guards")
	const entry = `"$HOME/.local/share/playbook/bin/playbook" hook claude || true`
	if !strings.Contains(read(filepath.Join(s.home, ".claude/settings.json")), encode(entry)) {
		fail("settings.json does not hold the entry %s", entry)
	}
	peer := b.newWorld("cc-safety-net")
	peer.dir = s.dir
	safetyNet := peer.peer("cc-safety-net")
	beside := func(p probe, peerOutput string) []probe {
		return []probe{
			p,
			{world: peer, args: []string{safetyNet, "hook", "--coding-cli"}, stdin: p.stdin, output: peerOutput},
			{world: peer, args: []string{b.program("empty")}, stdin: p.stdin},
		}
	}
	row := func(name string, probes []probe) { t.row(name, func(i int) probe { return probes[i] }) }

	row("ordinary shell call", beside(s.shell(s.before, ordinaryCommand), silence))
	throughShell := beside(s.shell(s.before, ordinaryCommand), silence)
	for i, line := range []string{entry, `"$0" "$@" || true`, `"$0" || true`} {
		throughShell[i].args = append([]string{"/bin/sh", "-c", line}, throughShell[i].args...)
	}
	row("ordinary shell call, with the entry's `sh -c`", throughShell)
	row("denied call", beside(s.shell(s.before, deniedCommand).printing(denial), denial))

	// In two parts, so that no scanner takes this file for a leak.
	leak := `TOKEN = "ghp_` + `x7Kq2mVb9RtL4wZn8YcD3fHj6PsA1eGu5NoB"` + "\n"
	megabyte := sourceCode(0, 10_000)
	s.edit(s.before, "src/large.py", megabyte+leak).printing(denial).run()
	row("before a 1 MB Write", beside(s.edit(s.before, "src/large.py", megabyte), silence))
	written := s.edit(s.after, "src/large.py", megabyte).printing("file-size").after(s.forget)
	write(filepath.Join(s.dir, "src/large.py"), megabyte)
	row("after a 1 MB Write", beside(written, silence))

	commit := s.shell(s.before, `git commit -m "Add the catalogue"`)
	sourceFiles(1_000).write(filepath.Join(s.dir, "catalogue"))
	write(filepath.Join(s.dir, "catalogue/zz.py"), leak)
	s.exec("git", "add", "catalogue")
	commit.printing(denial).run()
	s.exec("git", "rm", "--force", "catalogue/zz.py")
	row("commit of 1,000 files", beside(commit, silence))
}

func (b *bench) events() {
	t := table{
		bench: b, columns: append(label(projectSizes, "files"), "empty"), ratios: []ratio{{0, 3}, {2, 1}},
		note: "The project is a git repo with a tenth as many commits as files, and no linter. The last column is an empty Go program.",
	}
	worlds := lazily(projectSizes, func(files int) *world { return b.newWorld("events").installStarter(b.projectOf(files)) })
	for _, adapter := range adapters.All() {
		if adapter.Dialect == nil {
			continue
		}
		name := adapter.Name
		d := dialects[name]
		var covered []string
		row := func(event, detail string, call func(session) probe) {
			if event == "" {
				return
			}
			covered = append(covered, event)
			t.row(name+" "+event+detail, func(i int) probe {
				if i == len(projectSizes) {
					return probe{world: worlds(0), args: []string{b.program("empty")}}
				}
				return call(worlds(i).session(name, event+detail))
			})
		}
		row(d.start, "", func(s session) probe {
			return s.call(s.start, object{"source": "startup"}).printing("over the target").after(s.forget)
		})
		row(d.before, ", shell", func(s session) probe { return s.shell(s.before, ordinaryCommand) })
		row(d.before, ", denied", func(s session) probe { return s.shell(s.before, deniedCommand).printing(denial) })
		row(d.before, ", edit", func(s session) probe { return s.edit(s.before, "src/new.py", sourceCode(0, 30)) })
		row(d.after, ", shell", func(s session) probe { return s.shell(s.after, ordinaryCommand) })
		row(d.after, ", edit", session.wroteModule)
		row(d.failure, "", func(s session) probe { return s.shell(s.failure, ordinaryCommand) })
		row(d.stop, "", func(s session) probe { return s.call(s.stop, nil) })
		row(d.stop, ", held", session.heldStop)
		for _, entry := range adapter.Dialect.Entries {
			if !slices.Contains(covered, entry.Event) {
				fail("%s's event %s has no case: add it to dialects", name, entry.Event)
			}
		}
	}
}
