package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// installer is one tool, set up to put the same rules and skills into Claude Code and Codex.
type installer struct{ first, again probe }

func (b *bench) peers() {
	t := table{
		bench: b, headline: true, columns: []string{"playbook", "chezmoi", "rulesync"}, ratios: []ratio{{1, 0}, {2, 0}},
		note: b.versions("chezmoi", "rulesync", "node") + `. Each puts the same rules and 2 KB skills from a directory into an empty home,
for Claude Code and Codex. The peers copy the skills where playbook links them, and playbook also installs its guards and timeouts.`,
	}
	setUps := []func(tree) installer{b.playbookInstaller, b.chezmoiInstaller, b.rulesyncInstaller}
	for _, skills := range skillCounts {
		tool := lazily(setUps, func(setUp func(tree) installer) installer { return setUp(skillFiles(skills)) })
		t.row(fmt.Sprintf("first install, %s skills", count(skills)), func(i int) probe {
			return tool(i).first.after(func() { tool(i).first.world.resetHome(nil) })
		})
		t.row(fmt.Sprintf("no-op sync, %s skills", count(skills)), func(i int) probe {
			if first := tool(i).first; !exists(filepath.Join(first.world.home, ".codex")) {
				first.step()
			}
			return tool(i).again
		})
	}
}

func (b *bench) playbookInstaller(skills tree) installer {
	w := b.newWorld("playbook")
	source := tree{"AGENTS.md": sharedRules()}.add("skills/", skills).write(filepath.Join(w.root, "source"))
	first := w.playbook("install", "--from", source, "--harness", "claude,codex")
	first.verify = func() { w.expectInstalled(skills) }
	return installer{first, w.playbook("sync").printing("^Up to date")}
}

func (b *bench) chezmoiInstaller(skills tree) installer {
	w := b.newWorld("chezmoi")
	files := tree{"dot_claude/CLAUDE.md": sharedRules(), "dot_codex/AGENTS.md": sharedRules()}
	source := files.add("dot_claude/skills/", skills).add("dot_agents/skills/", skills).write(filepath.Join(w.root, "source"))
	return w.repeatable(skills, w.peer("chezmoi"), "apply", "--source", source, "--no-tty")
}

func (b *bench) rulesyncInstaller(skills tree) installer {
	w := b.newWorld("rulesync")
	files := tree{".rulesync/rules/overview.md": "---\nroot: true\ntargets: ['*']\n---\n" + sharedRules()}
	w.dir = files.add(".rulesync/skills/", skills).write(filepath.Join(w.root, "source"))
	return w.repeatable(skills, w.peer("rulesync"),
		"generate", "--global", "--targets", "claudecode,codexcli", "--features", "rules,skills")
}

// repeatable is a peer that installs and syncs with one command.
func (w *world) repeatable(skills tree, args ...string) installer {
	return installer{probe{world: w, args: args, verify: func() { w.expectInstalled(skills) }}, probe{world: w, args: args}}
}

// expectInstalled finds the rules and the body of every skill where the two harnesses read them.
func (w *world) expectInstalled(skills tree) {
	want := tree{".claude/CLAUDE.md": sharedRules(), ".codex/AGENTS.md": sharedRules()}.
		add(".claude/skills/", skills).add(".agents/skills/", skills)
	for name, text := range want {
		got := read(filepath.Join(w.home, name))
		if strings.Contains(got, "\n@~/.local/share/playbook/AGENTS.md\n") {
			got = read(w.own().Rules())
		}
		body := text[strings.Index(text, "1. "):]
		if !strings.Contains(got, strings.TrimSpace(body)) {
			fail("%s lacks its text", filepath.Join(w.home, name))
		}
	}
}
