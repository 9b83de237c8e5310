package guards

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"playbook/hooks"
)

// Credential-shaped values are assembled here, so that no file in this repository holds one.
var (
	randomValue = "9f3c71e0" + "b48d26a5" + "c7e19b03" + "d6f2a84e"
	githubToken = "ghp" + "_" + "R7kQ2mXw9Lp4Zt8Vb3Nc" + "6Hs1Jd5Fg0YqW2eT"
	privateKey  = "-----BEGIN " + "PRIVATE KEY-----\n" + randomValue + randomValue + "\n-----END " + "PRIVATE KEY-----\n"
)

// project is a throwaway repository and home folder. The commands that tests judge in it are never run.
type project struct {
	testing.TB
	dir, home string
	policy    hooks.Policy
	env       map[string]string
}

// newCleanProject has one pushed commit on main, and nothing to lose.
func newCleanProject(t testing.TB) *project {
	base, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	p := &project{TB: t, dir: filepath.Join(base, "work", "project"), home: filepath.Join(base, "users", "me")}
	t.Setenv("HOME", p.home)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	p.append(filepath.Join(p.home, ".bashrc"), "\n")
	p.append(".gitignore", ".env\n.env.local\n.env.production\n*.key\n*.pem\nnode_modules/\nbuild/\ndist/\n")
	for name := range strings.FieldsSeq(".env.example .env.sample .env.template README.md package.json docs/guide.md scripts/deploy.sh src/app.js src/env.ts tests/app.test.js web/index.html") {
		p.append(name, "API_KEY=\n")
	}
	p.git("init --initial-branch=main", "add --all --force", "commit -m first", "remote add origin https://example.invalid/fixture.git",
		"update-ref refs/remotes/origin/main HEAD", "symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main")
	return p
}

// newProject has the state that the corpora's labels assume: a side branch with modified and untracked files,
// one stash, an unmerged branch "old", and secret files.
func newProject(t testing.TB) *project {
	p := newCleanProject(t)
	for _, branch := range []string{"old", "feature/login"} {
		p.git("checkout -b " + branch + " main")
		p.append("docs/guide.md", branch+"\n")
		p.git("commit -am work")
	}
	p.append("src/app.js", "// stashed\n")
	p.git("stash")
	for name := range strings.FieldsSeq("README.md package.json src/app.js notes.txt src/draft.js build/app.js dist/app.js node_modules/pkg/index.js") {
		p.append(name, "\n")
	}
	for name := range strings.FieldsSeq(".env .env.local .env.production web/.env web/.env.local") {
		p.append(name, "PORT=3000\nAPI_KEY="+randomValue+"\nDB_PASSWORD="+randomValue+"\n")
	}
	p.append("certs/server.key", privateKey)
	p.append("certs/privkey.pem", privateKey)
	return p
}

func (p *project) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.dir, name)
}

func (p *project) append(name, text string) {
	p.Helper()
	old, _ := os.ReadFile(p.path(name))
	if err := os.MkdirAll(filepath.Dir(p.path(name)), 0o700); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(p.path(name), append(old, text...), 0o700); err != nil {
		p.Fatal(err)
	}
}

func (p *project) git(lines ...string) {
	p.Helper()
	for _, line := range lines {
		args := strings.Split("-c user.name=Fixture -c user.email=fixture@example.com "+line, " ")
		cmd := exec.Command("git", args...)
		cmd.Dir = p.dir
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.home, "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := cmd.CombinedOutput(); err != nil {
			p.Fatalf("git %s: %v\n%s", line, err, out)
		}
	}
}

func (p *project) getenv(name string) string {
	if name == "CLAUDE_PROJECT_DIR" {
		return p.dir
	}
	return p.env[name]
}

func (p *project) verdicts(event hooks.Event) (verdicts []hooks.Verdict) {
	event.Moment, event.Dir = hooks.BeforeTool, p.dir
	call := &hooks.Call{
		Event: event, Policy: &p.policy, Getenv: p.getenv, Home: p.home, Controls: AdapterControls,
		OwnDir: filepath.Join(p.home, ".local", "share", "playbook"), OverlayDir: filepath.Join(p.home, ".config", "playbook"),
	}
	for _, guard := range safety() {
		verdicts = append(verdicts, guard.Check(call)...)
	}
	return verdicts
}

// judge is verdicts, and checks what every message promises: what and why, then what to do, and no secret.
func (p *project) judge(event hooks.Event) []hooks.Verdict {
	verdicts := p.verdicts(event)
	for _, verdict := range verdicts {
		saysWhat := strings.HasPrefix(verdict.Message, "Stopped") || strings.Contains(verdict.Message, "approval")
		if !saysWhat || !strings.Contains(verdict.Message, ". ") || strings.Contains(verdict.Message, randomValue) || strings.Contains(verdict.Message, githubToken) || strings.Contains(verdict.Message, "%!") {
			p.Errorf("bad message: %s", verdict.Message)
		}
	}
	return verdicts
}

// rules returns the names of the rules that stop an event, with "?" after each that asks.
func (p *project) rules(event hooks.Event) string {
	var names []string
	for _, verdict := range p.judge(event) {
		if verdict.Decision == hooks.Ask {
			verdict.Rule += "?"
		}
		names = append(names, verdict.Rule)
	}
	return strings.Join(names, " ")
}

func (p *project) expectEvent(want string, event hooks.Event) {
	p.Helper()
	if got := p.rules(event); got != want {
		p.Errorf("%.200s%s %v: got %q, want %q", event.Command, event.Path, event.Query, got, want)
	}
}

func (p *project) expect(want string, commands ...string) {
	p.Helper()
	for _, command := range commands {
		p.expectEvent(want, hooks.Event{Action: hooks.Shell, Command: command})
	}
}

// AdapterControls is set in controls_test.go.
var AdapterControls func() []hooks.Controls
