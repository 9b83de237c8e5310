package guards

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"playbook/hooks"
	"playbook/hooks/shell"
)

func TestNothingToLose(t *testing.T) {
	p := newCleanProject(t)
	p.git("branch merged")
	p.append("build/app.js", "\n")
	p.expect("", "git reset --hard", "git checkout .", "git checkout -f main", "git clean -fd", "git clean -fdx", "git stash clear", "git branch -D merged")
	p.append("README.md", "changed\n")
	p.expect("hard-reset", "git reset --hard")
	p.expect("", "cd src && git checkout .")
	p.git("add README.md")
	p.expect("", "git restore .")
	p.expect("discard-tree", "git checkout HEAD .")
}

func TestProtectedBranches(t *testing.T) {
	p := newCleanProject(t)
	p.expect("protected-push?", "git push", "git push origin HEAD", "git -c playbook.protected= push")
	p.expect("", "git push origin trunk")
	p.git("update-ref refs/remotes/origin/trunk HEAD", "symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk")
	p.expect("protected-push?", "git push origin trunk")

	p.policy.Guards.Git.Protected = []string{"release/*"}
	p.expect("protected-push?", "git push origin HEAD:release/2")
	p.expect("", "git push")

	p.policy.Guards.Git.Protected = nil
	p.append(p.home+"/.gitconfig", "[playbook]\nprotected =\n")
	t.Setenv("GIT_CONFIG_GLOBAL", p.home+"/.gitconfig")
	p.expect("protected-push?", "git push")
	p.append(".git/config", "[playbook]\nprotected =\n")
	p.expect("", "git push", "git push origin master")
	p.expect("force-push", "git push -f", "git push origin +main", "git push --force-with-lease")
}

func TestSecretsInCommitsAndPushes(t *testing.T) {
	p := newProject(t)
	p.append("src/token.js", "export const t = '"+githubToken+"'\n")
	p.expect("secret-in-commit", "git add -A && git commit -m a", "git add src; git commit -m a", "cd src && git add . && git commit -m a")
	p.expect("", "git commit -am a", "git add docs && git commit -m a", "echo token.js >> .gitignore && git add -A && git commit -m a")
	p.git("add src/token.js")
	p.expect("secret-in-commit", "git commit -m a")
	p.expect("", "git commit -m a README.md", "git restore --staged src/token.js && git commit -m a")
	p.git("commit -m add", "rm src/token.js", "commit -m remove")
	p.expect("secret-in-push", "git push -u origin HEAD", "gh repo create --source . --push")
	p.expect("", "git push origin old")
	p.git("update-ref refs/remotes/origin/feature/login HEAD")
	p.expect("", "git push")
}

func TestSecretsInFirstCommit(t *testing.T) {
	p := newCleanProject(t)
	const commit = "git init && git add . && git commit -m first"
	p.dir = filepath.Join(filepath.Dir(p.dir), "new")
	p.append("app.js", "a\n")
	p.expect("", commit, "echo .env > .gitignore; echo API_KEY=tiger > .env; "+commit)
	p.expect("secret-in-commit", "echo API_KEY=tiger > .env; "+commit)
	p.append(".env", "API_KEY="+randomValue)
	p.expect("secret-in-commit", commit)
	p.expect("", "echo .env > .gitignore && "+commit)
	p.append(".gitignore", ".env\n")
	p.expect("", commit)
}

func TestTooLargeOrDeep(t *testing.T) {
	p := newCleanProject(t)
	p.expect("too-complex",
		"echo "+strings.Repeat("a", shell.MaxSize),
		strings.Repeat("$(", 200)+"ls"+strings.Repeat(")", 200),
		strings.Repeat("(", 300_000),
		strings.Repeat("sudo ", 200)+"ls",
		strings.Repeat("ls;", 30_000),
		"rm "+strings.Repeat("a ", 30_000),
		"a=aaaaaaaa;"+strings.Repeat(`a="$a$a";`, 60),
	)
	p.expect("", "cat > data.json <<'E'\n"+strings.Repeat("[[[(((\n", 100_000)+"E", "f() { f; f; }; f", "echo {1..999999999}", "git -c alias.a=a a")
}

// Allocations stand in for peak memory, which only a whole process has.
func TestRefusalsAllocateLittle(t *testing.T) {
	const allowed = 16 << 20
	fill := func(before, unit, after string) string {
		return before + strings.Repeat(unit, (shell.MaxSize-100)/len(unit)) + after
	}
	for _, line := range []string{
		fill("rm ", "a ", ""), fill("", "a|", "a"), fill("{ ", "a;", "}"), fill("echo ", `"a"`, ""), fill("cat <<E\n", "$a", "\nE"),
		fill("a ", ">a ", ""), fill("echo {", "a,", "}"), fill("echo {1..200}", "a", ""), fill("x='", "a ", "'; rm $x"), fill("echo '", "a ", "' | xargs rm"),
		"rm " + strings.Repeat("-abcdefghijklmnopqrstuvwxyz ", 3000), "a=(a b);" + strings.Repeat(`a+=("${a[@]}");`, 40),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		script := shell.Parse(line, shell.Context{})
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; script.Err == nil || used > allowed {
			t.Errorf("%.30q: error %v after %d bytes", line, script.Err, used)
		}
	}
}

func TestGitStartsOnlyWhenNeeded(t *testing.T) {
	p := newProject(t)
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	log := p.home + "/git.log"
	p.append(p.home+"/bin/git", "#!/bin/sh\necho \"$1\" >> '"+log+"'\nexec '"+git+"' \"$@\"\n")
	t.Setenv("PATH", p.home+"/bin")
	p.expect("", "npm test", "git status && git diff && git log -3", "git add -A", "git checkout -b a", "git restore src/app.js", "git reset --soft HEAD~1",
		"git stash", "git pull --rebase", "git clean -n", "rm -rf build", "grep -rn TODO .", "git push --dry-run", "git ls-files | xargs wc -l")
	p.expect("secret-file", "cat .env")
	p.edit("", p.write("src/a.js", "a"))
	p.read("", "README.md")
	if started, err := os.ReadFile(log); err == nil {
		t.Fatalf("git was started: %s", started)
	}
	p.expect("hard-reset", "git reset --hard")
	if !strings.Contains(readFile(t, log), "status") {
		t.Error("the log misses git's runs")
	}
}

// A repository's configuration must not make a guard run a program.
func TestGitRunsNoConfiguredProgram(t *testing.T) {
	p := newProject(t)
	mark := p.home + "/ran"
	p.append(p.home+"/mark", "#!/bin/sh\n: > '"+mark+"'\n")
	p.append(".gitattributes", "* filter=a diff=a\n")
	for _, key := range []string{"core.fsmonitor", "filter.a.clean", "diff.a.textconv", "diff.external"} {
		p.git("config " + key + " " + p.home + "/mark")
	}
	p.expect("hard-reset", "git reset --hard")
	p.expect("clean", "git clean -fd")
	p.expect("", "git add -A && git commit -m a && git push", "git ls-files -m | xargs cat")
	if _, err := os.Stat(mark); err == nil {
		t.Error("a configured program ran")
	}
}

func TestShortenedMessageHoldsNoPartOfAToken(t *testing.T) {
	p := newCleanProject(t)
	branch := strings.Repeat("a", 45) + "/" + githubToken // the message keeps 80 characters of it
	verdicts := p.verdicts(hooks.Event{Action: hooks.Shell, Command: "git branch -D " + branch})
	if len(verdicts) != 1 || strings.Contains(verdicts[0].Message, githubToken[:12]) {
		t.Errorf("got %+v", verdicts)
	}
}
