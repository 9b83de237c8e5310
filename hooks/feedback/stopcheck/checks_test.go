package stopcheck

import (
	"testing"

	"playbook/hooks"
)

type exitedZero struct{ hooks.Session }

func (exitedZero) Succeeded() (succeeded, known bool) { return true, true }

func vouches(session hooks.Session, command, output string) bool {
	policy := &hooks.Policy{}
	policy.Guards.StopCheck.Checks = []string{"acme verify"}
	event := hooks.Event{Moment: hooks.AfterTool, Action: hooks.Shell, Dir: "/project", Command: command, Output: output, Session: session}
	var s step
	s.describeCommand(&hooks.Call{Event: event, Policy: policy})
	return s.Passed && len(s.Edited) == 0
}

func TestCommandsThatCheck(t *testing.T) {
	for _, command := range []string{
		"go test ./...", "go vet ./...", "go run .", "go build -o out ./cmd/a", "cargo +nightly test", "cargo run -- a", "pytest -q 2>&1",
		"python3 -m pytest", "python3.12 app.py", "uv run pytest", "npx tsc --noEmit", "npm test", "npm run test:unit", "pnpm -F web build",
		"yarn jest", "bun app.ts", "node --test", "make", "make -j 4 clean test", "./gradlew check", "./scripts/ci.sh", "bin/app --dry",
		"cd api && CI=1 timeout 60 npm run typecheck", "pytest && echo fine", "(cd a; go test)", "pytest > log", "pytest || exit 1",
		"set -o pipefail; pytest | tail", "set -o pipefail && pytest | tail", "set -e\npytest\necho done", "bash -lc 'go test'",
		"docker compose exec web pytest", "docker compose run --rm web pytest", "python -c 'import app'", "python - <<E\nimport app\nE",
		"acme verify --all", "cmake --build out", "sed -i s/a/b/ a.go && go test", "T=./pkg; go test $T", "/usr/bin/make test",
		"yarn workspace web test", "npm run ci", "deno run a.ts", "deno task test", "docker compose build", "npm start",
		"coverage run -m pytest", "ruby -Itest test/a_test.rb", "xvfb-run -a npm test", "nix develop -c pytest", "pixi run test", "pdm test",
		"mise exec -- pytest", "go tool gotestsum", "nx affected -t test", "npx tsc --noEmit 2>&1 | head -20", "cd a && go build ./... | tail",
		"cat > /tmp/try.txt <<E\nx\nE\npython app.py",
	} {
		if !vouches(exitedZero{}, command, "") {
			t.Errorf("%q does not count", command)
		}
	}
}

func TestLookAlikes(t *testing.T) {
	for _, command := range []string{
		"echo go test", "cat test.sh", "grep -r pytest .", "git commit -m 'make test'", "test -f a", "curl localhost", "pytest --version",
		"pytest --collect-only", "go mod tidy", "go fmt ./...", "npm install", "npm ci", "npm i jest", "npm run lint", "npm run format:check",
		"make clean", "make -n test", "pip install pytest", "python -m pip list", "python -c 'print(1)'", "ruff check .", "acme deploy",
		"pytest | tail", "pytest; echo done", "pytest || true", "! pytest", "pytest &", "echo $(pytest)", "bash -c 'pytest | tail'",
		"go test && sed -i s/a/b/ a.go", "python - <<E\nimport a\nopen('a.py', 'w').write('')\nE", "rm ./old.sh", "go list ./test",
		"uv add pytest", "cargo add test", "docker logs test", "docker run alpine true", "gofmt -l ./gofmt", "go doc test",
		"tsc | grep app.ts", "tsc >/dev/null | head", "go vet 2>/dev/null | head", "tsc &", "coverage report", "nix develop", "go tool pprof",
	} {
		if vouches(exitedZero{}, command, "") {
			t.Errorf("%q counts", command)
		}
	}
}

func TestOutputDecidesWhereTheStatusIsLost(t *testing.T) {
	for output, want := range map[string]bool{
		"3 passed in 0.1s":                     true,
		"ok  \tapp\t0.1s":                      true,
		"test result: ok. 3 passed; 0 failed;": true,
		"1 failed, 2 passed in 0.1s":           false,
		"ok  \tapp\t0.1s\nFAIL\tlib":           false,
		"test_ValueError PASSED\n3 passed":     true,
		" 3 pass\n 0 fail":                     true,
		" 3 pass\n 1 fail":                     false,
		"3 passed\nKeyError: 'a'":              false,
		"3 passed, 1 error":                    false,
	} {
		if vouches(exitedZero{}, "make test | tail", output) != want || vouches(nil, "make test", output) != want {
			t.Errorf("%q: want %v", output, want)
		}
	}
}
