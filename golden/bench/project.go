package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

func (b *bench) project() {
	t := table{
		bench: b, columns: label(projectSizes, "files"), ratios: growth,
		note: "The project is a git repo with a tenth as many commits, and ledger lines, as files.",
	}
	worlds := lazily(projectSizes, func(files int) *world { return b.newWorld("project").installStarter(b.projectOf(files)) })
	row := func(name string, command func(*world) probe) {
		t.row(name, func(i int) probe { return command(worlds(i)) })
	}
	row("`adopt`", func(w *world) probe { return w.playbook("adopt").printing("ruff") })
	explain := func(name, command string) {
		row("`guard explain '"+name+"'`", func(w *world) probe { return w.playbook("guard", "explain", command) })
	}
	explain("git reset --hard", "git reset --hard")
	explain("grep -r total .", "grep -r total .")
	explain("git add -A && git commit", "git add -A && git commit -m Edit")
	row("`guard explain 'git push'`, nothing pushed yet", func(w *world) probe {
		push := w.playbook("guard", "explain", "git push").after(func() { w.exec("git", "update-ref", "-d", pushedRef) })
		push.verify = func() { w.exec("git", "update-ref", pushedRef, "HEAD") }
		return push
	})
	t.row("`stats`", func(i int) probe {
		lines := projectSizes[i] / 10
		tree{".gitignore": ".gitignore\nledger.jsonl\n", "ledger.jsonl": ledgerOf(lines)}.write(filepath.Join(worlds(i).dir, ".harness"))
		return worlds(i).playbook("stats", "--since", "all", "--json").printing(fmt.Sprintf(`"events_window": %d,`, lines))
	})

	install := func(w *world) probe { return w.playbook("install", "work", "--project", "--harness", everyHarness()) }
	uninstall := func(w *world) probe { return w.playbook("uninstall", "--project", "--purge") }
	row("`install --project`", func(w *world) probe { return install(w).printing("^Installed").after(uninstall(w).step) })
	row("`sync --project`", func(w *world) probe {
		install(w).run()
		return w.playbook("sync", "--project").printing("^Up to date")
	})
	row("`diff --project --exit-code`", func(w *world) probe {
		install(w).run()
		return w.playbook("diff", "--project", "--exit-code").printing(silence)
	})
	row("`status --project`", func(w *world) probe {
		install(w).run()
		return w.playbook("status", "--project").printing("drift +none")
	})
	row("`uninstall --project`", func(w *world) probe { return uninstall(w).printing("^Uninstalled").after(install(w).step) })
}

func ledgerOf(lines int) string {
	var text strings.Builder
	for i := range lines {
		text.WriteString(encode(object{
			"ts": time.Now().UTC().Add(time.Duration(i-lines) * time.Minute).Truncate(time.Second), "rule": "file-size", "severity": "warn",
			"file": fmt.Sprintf("src/part%03d/module00.py", i%40), "detail": "over-target", "session": threadID(i / 20),
		}) + "\n")
	}
	return text.String()
}
