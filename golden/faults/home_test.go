//go:build unix

// Package faults breaks the built binary's runs from outside, and checks that nothing is lost and the next run recovers.
package faults

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"playbook/golden/rig"
	"playbook/golden/rig/tree"
)

const (
	own        = ".local/share/playbook"
	projectOwn = ".git/playbook"
	settings   = ".claude/settings.json"
)

// home is a small lived-in home with a rules repo beside it.
type home struct {
	*testing.T
	top, dir string
	user     *user     // nil for whoever runs the tests
	project  bool      // dir is a project, not the home folder
	pristine tree.Tree // before playbook
}

func newHome(t *testing.T, as *user) *home {
	// Unlike t.TempDir, this can be opened to another user.
	top, err := os.MkdirTemp("", "faults")
	tree.Must(err)
	top, err = filepath.EvalSymlinks(top)
	tree.Must(err)
	tree.Must(os.Chmod(top, 0o755))
	t.Cleanup(func() { tree.Remove(top) })
	h := &home{T: t, top: top, dir: top + "/home", user: as}
	h.reset()
	return h
}

func (h *home) path(name string) string { return filepath.Join(h.dir, name) }

// reset makes the home anew. It has one thing for each way of writing: plain, linked, hard-linked, and in the way.
func (h *home) reset() {
	entries, _ := os.ReadDir(h.dir)
	for _, entry := range entries {
		tree.Remove(h.path(entry.Name()))
	}
	tree.Write(h.path(settings), `{
    "model": "mine",
    "env": {"TEAM": "theirs"}
}
`, 0o600)
	tree.Write(h.path("dotfiles/CLAUDE.md"), "# Mine\n", 0o644)
	tree.Link(h.path(".claude/CLAUDE.md"), "../dotfiles/CLAUDE.md")
	tree.Write(h.path(".claude/skills/plan/SKILL.md"), "Mine.\n", 0o644)
	tree.Write(h.path(".codex/config.toml"), "model = \"mine\" # why\n", 0o644)
	tree.Must(os.Link(h.path(".codex/config.toml"), h.path("dotfiles/config.toml")))
	h.publish("one")
	h.user.give(h.dir)
	h.project, h.pristine = false, h.read()
}

// publish writes a version of the rules repo.
func (h *home) publish(version string) {
	repo := h.top + "/rules"
	tree.Must(os.RemoveAll(repo + "/skills"))
	tree.Write(repo+"/AGENTS.md", "Rules, version "+version+".\n", 0o644)
	tree.Write(repo+"/playbook.toml", "[env]\nTEAM = \""+version+"\"\n[hooks.a]\nevent = \"Stop\"\ncommand = \"echo "+version+"\"\n", 0o644)
	for _, name := range []string{"plan", version} {
		tree.Write(repo+"/skills/"+name+"/SKILL.md", "---\nname: "+name+"\ndescription: A skill.\n---\n", 0o644)
	}
}

// commit publishes a version as a git commit, which is the same on every call.
func (h *home) commit(version string) (url string) {
	repo := h.top + "/" + version + ".git"
	if _, err := os.Stat(repo); err != nil {
		h.publish(version)
		git := exec.Command("sh", "-c", "git init -q --bare && git --work-tree=../rules add -A && git --work-tree=../rules commit -qm rules")
		tree.Must(os.Mkdir(repo, 0o755))
		git.Dir, git.Env = h.top+"/rules", append(rig.Environ(h.top), "GIT_DIR="+repo)
		if r := finish(git); r.status != 0 {
			h.Fatal(r.output)
		}
	}
	tree.Must(os.RemoveAll(h.top + "/remote.git"))
	tree.Link(h.top+"/remote.git", repo)
	return "file://" + h.top + "/remote.git"
}

func (h *home) becomeProject() {
	tree.Write(h.path(".git/HEAD"), "ref: refs/heads/main\n", 0o644)
	tree.Write(h.path(".git/objects/.keep"), "", 0o644)
	tree.Write(h.path(".git/refs/.keep"), "", 0o644)
	h.project, h.pristine = true, h.read()
}

func (h *home) install(flags ...string) []string {
	return append([]string{"install", "--from", h.top + "/rules", "--harness", "claude,codex"}, flags...)
}

func (h *home) command(args ...string) *exec.Cmd {
	cmd := exec.Command(rig.Binary(), args...)
	cmd.Dir, cmd.Env = h.dir, rig.Environ(h.dir)
	if h.project {
		cmd.Args, cmd.Env = append(cmd.Args, "--project"), rig.Environ(h.top)
	}
	h.user.runs(cmd)
	return cmd
}

// result is how a run ended. The status of one that was killed is -1.
type result struct {
	status int
	output string
}

func finish(cmd *exec.Cmd) result {
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		panic(err)
	}
	return result{cmd.ProcessState.ExitCode(), string(output)}
}

func (h *home) run(args ...string) result { return finish(h.command(args...)) }

func (h *home) mustRun(args ...string) {
	h.Helper()
	if r := h.run(args...); r.status != 0 {
		h.Fatalf("playbook %s: exit status %d:\n%s", strings.Join(args, " "), r.status, r.output)
	}
}

func (h *home) read() tree.Tree { return tree.Read(h.dir) }

func (h *home) require(what string, want, got tree.Tree) {
	h.Helper()
	if diff := tree.Diff(want, got); diff != "" {
		h.Fatalf("%s:\n%s", what, diff)
	}
}

// requireRefusal wants exit status 2, a message with all of the words, and the tree as it was.
func (h *home) requireRefusal(r result, before tree.Tree, words ...string) {
	h.Helper()
	for _, word := range words {
		if r.status != 2 || !strings.Contains(r.output, word) {
			h.Fatalf("want exit status 2 and %q, got %d:\n%.2000s", word, r.status, r.output)
		}
	}
	h.require("after a refusal", withoutCache(before), withoutCache(h.read()))
}

func (h *home) requireReversible() {
	h.Helper()
	h.mustRun("uninstall", "--purge")
	h.require("after uninstall --purge", h.pristine, h.read())
}

// withoutCache leaves out the git cache, which the laws do not cover.
func withoutCache(all tree.Tree) tree.Tree { return all.Without(own + "/sources/git") }

// withoutRecords leaves out what differs between two ways to one install.
func withoutRecords(all tree.Tree) tree.Tree {
	return withoutCache(all).Without(own+"/backups", own+"/receipt.json", projectOwn+"/backups", projectOwn+"/.made", ".playbook/receipt.json")
}

var temporary = regexp.MustCompile(`\.playbook-(new|old)(/|$)`)

// inUse leaves out what no harness reads: playbook's records and temporary files.
func inUse(all tree.Tree) tree.Tree {
	rest := withoutRecords(all).Without(own+"/journal.json", own+"/.made", own+"/sources", projectOwn)
	for path := range rest {
		if temporary.MatchString(path) {
			delete(rest, path)
		}
	}
	return rest
}
