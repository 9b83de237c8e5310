package laws

import (
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"playbook/golden/rig/tree"
)

// TestLawsOfATakeover makes a repo from a generated home, and installs it in place of the originals.
func TestLawsOfATakeover(t *testing.T) {
	check(t, func(t *rapid.T) {
		w := newWorld(t, false)
		defer tree.Remove(w.top)
		w.moveIn()
		original := w.read()
		w.mustRun("init", w.repo, "--from-home")
		w.require("init leaves the home alone", tree.Touched(original, w.read()))

		choices := []string{"personal", "--from", w.repo, "--harness", "claude,codex,bb,gemini,opencode"}
		if w.oneIn(2, "installed first") {
			w.mustRun(append([]string{"install"}, choices...)...)
		}
		choices = append(choices, "--take-over", "--trust-codex-hooks")
		before := w.read()
		preview := w.mustRun(append([]string{"diff"}, choices...)...)
		w.require("a preview writes nothing", tree.Touched(before, w.read()))
		w.mustRun(append([]string{"install"}, choices...)...)
		after := w.read()
		w.checkPreview(preview, before, after)
		w.checkBackup(before, after)
		w.mustRun(append([]string{"install"}, choices...)...)
		w.mustRun("sync")
		w.require("idempotent", tree.Touched(after, w.read()))

		if w.oneIn(2, "the replacement goes") {
			w.switchAway(original)
		}
		after = w.read()
		if !w.oneIn(2, "edited") {
			w.mustRun("uninstall", "--purge")
			w.require("reversible", tree.Diff(original, w.read()))
			return
		}
		// A final blank line is an edit in every format, and leaves the meaning as it was.
		for path, entry := range after.Without(w.own) {
			if entry.IsFile() && original[path].IsFile() && entry.Text != original[path].Text {
				tree.Must(os.WriteFile(w.real+"/"+path, []byte(entry.Text+"\n"), 0))
			}
		}
		w.mustRun("uninstall", "--purge")
		now := w.read()
		for path, entry := range original {
			for word := range strings.FieldsFuncSeq(entry.Text, func(r rune) bool { return r < '0' || r > '9' && r < 'a' || r > 'z' }) {
				if strings.HasPrefix(word, "mine") && strings.Count(now[path].Text, word) != strings.Count(entry.Text, word) {
					w.Fatalf("%s is not back in %s:\n%s\nwas:\n%s", word, path, now[path].Text, entry.Text)
				}
			}
		}
	})
}

// switchAway installs the starter in place of the repo. Every word of the user's must be back in that run.
func (w *world) switchAway(original tree.Tree) {
	choices := []string{"work", "--from", "starter"}
	before := w.read()
	preview := w.mustRun(append([]string{"diff"}, choices...)...)
	w.mustRun(append([]string{"install"}, choices...)...)
	after := w.read()
	w.checkPreview(preview, before, after)
	for path, entry := range original {
		for _, word := range userMark.FindAllString(entry.Text, -1) {
			if !strings.Contains(after[path].Text, word) {
				w.Fatalf("%s is not back in %s:\n%s\nwas:\n%s", word, path, after[path].Text, entry.Text)
			}
		}
	}
	w.mustRun("sync")
	w.require("idempotent", tree.Touched(after, w.read()))
}

func TestRestoreAdvisesATakeoverThroughALink(t *testing.T) {
	b := newBench(t)
	tree.Write(b.home+"/dotfiles/CLAUDE.md", "Be brief.\n", 0o644)
	tree.Link(b.home+"/.claude", "dotfiles")
	b.run("init", b.repo+"/mine", "--from-home")
	b.run("install", "personal", "--from", b.repo+"/mine", "--take-over")
	if output := b.run("restore", "--yes"); !strings.Contains(output, "`playbook sync --take-over`") {
		t.Fatalf("a plain sync would load the rules twice:\n%s", output)
	}
}
