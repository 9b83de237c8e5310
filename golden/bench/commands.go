package main

import (
	"fmt"
	"os"
	"path/filepath"

	"playbook/golden/rig"
)

// site is a home and a rules repo to install into every harness in it.
type site struct {
	*world
	files    tree   // the home before any install
	checkout string // the rules repo's folder
	from     string
	edits    int
}

func (b *bench) newSite(files tree, checkout, scheme string) *site {
	s := &site{world: b.newWorld("site"), files: files, checkout: checkout, from: scheme + checkout}
	s.reset()
	return s
}

func (s *site) reset() { s.resetHome(s.files) }

func (s *site) install() probe {
	return s.playbook("install", "work", "--from", s.from, "--harness", everyHarness(), "--yes")
}

func (s *site) installed() { s.install().step() }

// editRules changes the rules and a setting, and commits where the source is a URL.
func (s *site) editRules() {
	s.edits++
	write(filepath.Join(s.checkout, "profiles/work.md"), prose(fmt.Sprint("work ", s.edits), 5))
	write(filepath.Join(s.checkout, "profiles/work.toml"), fmt.Sprintf("[env]\nROUND = \"%d\"\n", s.edits))
	if s.from != s.checkout {
		s.exec("git", "-C", s.checkout, "add", "profiles")
		s.exec("git", "-C", s.checkout, "commit", "--quiet", "--message", "Edit")
	}
}

// vacant returns a folder's path, and the step that clears it.
func (w *world) vacant() (string, func()) {
	dir := filepath.Join(w.root, "new")
	return dir, func() {
		check(os.MkdirAll(dir, 0o755))
		check(rig.RemoveReadOnly(dir))
		w.flush()
	}
}

// siteRows returns a function that adds a row, in which each column starts with its site installed.
func siteRows(t *table, sites func(int) *site) func(string, func(*site) probe) {
	return func(name string, command func(*site) probe) {
		t.row(name, func(i int) probe {
			s := sites(i)
			s.installed()
			return command(s)
		})
	}
}

// mainJob is the rows that every kind of input bears on.
func mainJob(row func(string, func(*site) probe)) {
	row("`install`", func(s *site) probe { return s.install().printing("^Installed").after(s.reset) })
	row("`sync`, nothing to do", func(s *site) probe { return s.playbook("sync").printing("^Up to date") })
	row("`sync` after an edit", func(s *site) probe { return s.playbook("sync", "--yes").printing("^Synced").after(s.editRules) })
	row("`diff` after an edit", func(s *site) probe {
		s.editRules()
		return s.playbook("diff").printing("ROUND")
	})
	row("`status`", func(s *site) probe { return s.playbook("status").printing("drift +none") })
	row("`doctor`", func(s *site) probe {
		s.playbook("sync", "--trust-codex-hooks").step()
		return s.playbook("doctor").printing("Result:")
	})
	row("`backups`", func(s *site) probe { return s.playbook("backups").printing("before install") })
	row("`restore`", func(s *site) probe {
		return s.playbook("restore", "latest", "--yes").printing("Restored").after(func() {
			s.editRules()
			s.playbook("sync", "--yes").step()
		})
	})
	row("`uninstall`", func(s *site) probe { return s.playbook("uninstall").printing("^Uninstalled").after(s.installed) })
}

const usualSettings = 2_000

func (b *bench) skills() {
	t := table{
		bench: b, columns: label(skillCounts, "skills"), ratios: growth,
		note: "The rules repo is a checkout, installed into " + everyHarness() +
			". No harness is on the PATH, so doctor does not call Codex.",
	}
	row := siteRows(&t, lazily(skillCounts, func(skills int) *site {
		return b.newSite(livedInHome(usualSettings), b.gitRepo(rulesRepo(skills), 1), "")
	}))
	row("`install` of another profile", func(s *site) probe {
		return s.playbook("install", "personal").printing("^Installed").after(s.installed)
	})
	row("`list`", func(s *site) probe { return s.playbook("list").printing("skill-0005") })
	row("`show`", func(s *site) probe { return s.playbook("show").printing("# Rules") })
	row("`show --html`", func(s *site) probe { return s.playbook("show", "--html").printing("skill-0005") })
	row("`export plugin`", func(s *site) probe {
		dir, vacate := s.vacant()
		return s.playbook("export", "plugin", dir).after(vacate)
	})
	row("`validate`", func(s *site) probe { return s.playbook("validate", s.checkout).printing("Checked") })
	t.row("`init --from-home`", func(i int) probe {
		w := b.newWorld("home")
		w.resetHome(livedInHome(usualSettings).add(".claude/skills/", skillFiles(skillCounts[i])))
		dir, vacate := w.vacant()
		adopt := w.playbook("init", dir, "--from-home").after(vacate)
		adopt.verify = func() { read(filepath.Join(dir, fmt.Sprintf("skills/skill-%04d/SKILL.md", skillCounts[i]-1))) }
		return adopt
	})
	mainJob(row)
}

func (b *bench) settings() {
	t := table{
		bench: b, columns: []string{"2 KB", "1 MB", "10 MB"}, ratios: growth,
		note: "Claude Code's settings.json and .claude.json and Codex's config.toml each have that size, and the rules repo has keys for all three.",
	}
	row := siteRows(&t, lazily([]int{usualSettings, 1_000_000, 10_000_000}, func(size int) *site {
		return b.newSite(livedInHome(size), b.gitRepo(rulesRepo(skillCounts[0]), 1), "")
	}))
	mainJob(row)
}

func (b *bench) history() {
	sizes := []int{10, 1_000, 10_000}
	t := table{
		bench: b, columns: label(sizes, "commits"), ratios: growth,
		note: "The rules repo is a file:// URL, and an edit is a new commit.",
	}
	row := siteRows(&t, lazily(sizes, func(commits int) *site {
		return b.newSite(livedInHome(usualSettings), b.gitRepo(rulesRepo(skillCounts[0]), commits), "file://")
	}))
	row("`sync --offline`", func(s *site) probe { return s.playbook("sync", "--offline").printing("^Up to date") })
	mainJob(row)
}
