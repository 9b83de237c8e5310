package source

import (
	"strings"
	"testing"
)

func TestReview(t *testing.T) {
	const skill, agent = "skills/a/SKILL.md", "agents/a.md"
	head := func(lines string) string { return "---\nname: a\n" + lines + "\n---\nBody\n" }
	r := newRig(t)
	spec := r.parse("file://" + r.upstream)
	for _, c := range []struct{ path, before, after, want string }{
		{"AGENTS.md", "a", "b", ""},
		{"AGENTS.md", "a", "Prefer `write!` to `print!` here", ""},
		{skill, "", head("description: >\n  one\n  two\ntags:\n- a"), ""},
		{skill, head("description: a\nallowed-tools: Read"), head("allowed-tools: Read\n\ndescription: b") + "more", ""},
		{skill, head("allowed-tools: Read"), "\uFEFF" + strings.ReplaceAll(head("allowed-tools: Read"), "\n", "\r\n"), ""},
		{skill, head("allowed-tools: Read"), "", ""},
		{skill, "!`date`", "Today: !`date`\nmore", ""},
		{"playbook.toml", "", "a", "new file that is not Markdown"},
		{"playbook.toml", "a", "", "removed file"},
		{"hooks/README.md", "a", "b", "changed hook file"},
		{"a.md", "a", "#!a", "executable"},
		{"a.md", "", "-> AGENTS.md", "new symlink"},
		{skill, head(""), head("allowed-tools: Bash"), "frontmatter"},
		{skill, "", "\uFEFF---\r\nAllowed-Tools: Bash\r\n---\r\n", "frontmatter"},
		{skill, head("hooks:\n  Stop: a"), head("hooks:\n  Stop: b"), "frontmatter"},
		{skill, "", "---\n{name: a, hooks: x}\n---\n", "frontmatter"},
		{skill, "", "\n---\nhooks: x\n---\n", "frontmatter"},
		{skill, "", "---\nhooks: x ---\n", "frontmatter"},
		{skill, "", head("description: a: b\nhooks: x"), "frontmatter"},
		{skill, "", head("description: \"a\nhooks: x\""), "frontmatter"},
		{skill, head("description: &a Read\nallowed-tools: *a"), head("description: &a Bash\nallowed-tools: *a"), "frontmatter"},
		{skill, head("hooks:\n  a: |\n    x\n\n    y"), head("hooks:\n  a: |\n    x\n    y"), "frontmatter"},
		{agent, head("tools: Read"), head(""), "frontmatter"},
		{agent, head("tools: Read"), "", "frontmatter"},
		{agent, head("description: a\ntools: Read"), head("description: a ---\ntools: Read"), "frontmatter"},
		{skill, "a", "a !`date`", "inline shell"},
		{skill, "a", "`a`\n$0!`date`", "inline shell"},
		{skill, "!`date`", "!`date; id`", "inline shell"},
		{skill, "a", "```!\ndate\n```", "inline shell"},
		{skill, "```!\ndate\n```", "```!\ndate\nid\n```", "inline shell"},
	} {
		before, after := r.commit(c.path, c.before), r.commit(c.path, c.after)
		r.must(r.fetch(spec, ""))
		changes, err := r.Review(spec, before, after)
		r.must(err)
		if c.want == "" && changes == nil {
			continue
		}
		if c.want == "" || len(changes) != 1 || !strings.Contains(changes[0].Reason, c.want) || string(changes[0].Old) != c.before {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, changes, c.want)
		}
	}
}

func TestReviewSeesThroughSymlinks(t *testing.T) {
	for want, links := range map[string][]string{
		"file":   {"playbook.toml", "-> Docs/a.md"},
		"folder": {"hooks", "-> Docs"},
		"chain":  {"playbook.toml", "-> B.md", "B.md", "-> Docs/a.md"},
		"via":    {"hooks/run", "-> ../in/../a.md", "in", "-> Docs/deep", "Docs/deep/x.md", "x"},
		"":       {"CLAUDE.md", "-> Docs/a.md", "skills/a", "-> ../Docs"},
	} {
		r := newRig(t)
		spec := r.parse("file://" + r.upstream)
		before, after := r.commit(append(links, "Docs/a.md", "a")...), r.commit("Docs/a.md", "b")
		r.opens(spec, "", after)
		if changes, err := r.Review(spec, before, after); err != nil || (len(changes) == 1) != (want != "") {
			t.Errorf("%q: got %q, %v", links, changes, err)
		}
	}
}

func TestReviewWithoutTheOldCommit(t *testing.T) {
	r := newRig(t)
	spec, tip := r.parse("file://"+r.upstream), r.commit("AGENTS.md", "a", "hooks/a", "#!a")
	r.opens(spec, "", tip)
	for _, old := range []string{"", strings.Repeat("1", 40)} {
		if changes, err := r.Review(spec, old, tip); err != nil || len(changes) != 1 || string(changes[0].New) != "#!a" {
			t.Errorf("got %q, %v", changes, err)
		}
	}
}

func FuzzPowers(f *testing.F) {
	f.Add("name: a\ndescription: |\n  b\ntags: [a,\n b]")
	f.Add("? name\n: a\n# b")
	f.Fuzz(func(t *testing.T, header string) {
		text := "---\n" + header + "\nhooks: x\n---\n"
		if got := strings.Join(powers([]byte(text)), "\n"); !strings.Contains(header, "---") && !strings.Contains(got, "hooks: x") {
			t.Errorf("the hooks of %q went unseen", text)
		}
	})
}
