package stopcheck

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/code"
	"playbook/hooks/shell"
	"playbook/internal/fsutil"
)

// A role is what a command does for the question of whether the code works.
type role int

const (
	inert  role = iota
	writer      // it may change code
	runner      // it runs the project's code, which may itself change code
	tester      // a test, a type check or a build
)

const (
	testers = "pytest py.test unittest tox nox mypy pyright basedpyright ty pyrefly compileall py_compile doctest " +
		"jest vitest mocha ava tap karma tsc tsgo vue-tsc svelte-check rspec phpunit phpstan pest bats prove gotestsum staticcheck " +
		"ctest ninja gcc g++ cc c++ clang clang++ rustc javac kotlinc swiftc ghc xcodebuild msbuild webpack rollup esbuild"
	toolchains = "go cargo dotnet swift zig mix deno dart flutter bazel bazelisk stack cabal dune sbt lein mvn mvnw gradle gradlew " +
		"meson docker podman terraform playwright cypress vite next nuxt astro ng rails forge nix uv poetry hatch pdm rye coverage"
	taskRunners = "make gmake just task rake npm pnpm yarn bun turbo nx composer mise pixi lerna"
	checkWords  = "test tests t spec e2e unit check checks typecheck types type tsc vet clippy nextest build compile verify validate package assemble analyze ci all"
)

func roleOf(call *hooks.Call, cmd *shell.Command) role {
	words := append([]string{cmd.Program}, shell.Texts(cmd.Args)...)
	declared := slices.ContainsFunc(call.Policy.Guards.StopCheck.Checks, func(check string) bool {
		wanted := strings.Fields(check)
		return len(wanted) > 0 && len(wanted) <= len(words) && filepath.Base(wanted[0]) == words[0] && slices.Equal(wanted[1:], words[1:len(wanted)])
	})
	switch {
	case declared:
		return tester
	case code.IsInert(cmd) || cmd.WantsHelp() || slices.Contains(words, "--collect-only"):
		return inert
	case cmd.Is(testers) || cmd.Is("cmake") && slices.Contains(words, "--build"):
		return tester
	case launchesTester(cmd):
		return tester
	case cmd.Is(toolchains) || cmd.Is(taskRunners):
		return taskRole(cmd)
	case code.IsInterpreter(cmd) || cmd.Is(shell.Shells) || cmd.Is("java"):
		return scriptRole(cmd)
	case isProjectProgram(call, cmd.Program):
		return runner
	}
	return writer
}

// launchesTester covers the launchers that the shell package does not unwrap, as in `nix develop -c pytest`.
func launchesTester(cmd *shell.Command) bool {
	args := shell.Texts(cmd.Args)
	launches := cmd.Is("xvfb-run") || len(args) > 0 &&
		slices.Contains([]string{"nix develop", "mise exec", "mise x", "go tool", "nx affected", "nx run-many"}, cmd.Program+" "+args[0])
	return launches && slices.ContainsFunc(args, namesCheck)
}

func taskRole(cmd *shell.Command) role {
	flags := shell.ParseFlags(cmd.Args, "-C -f -p -F --filter --prefix --cwd --dir --directory --file --workspace --manifest-path")
	tasks := slices.DeleteFunc(shell.Texts(flags.Operands), func(task string) bool {
		return strings.Contains(task, "=") || strings.Trim(task, "0123456789"+shell.Unknown) == "" || strings.HasPrefix(task, "+")
	})
	if len(tasks) > 1 && !cmd.Is("make gmake just mvn mvnw gradle gradlew") { // these take several
		tasks = namedTask(cmd, tasks)
	}
	switch {
	case flags.Has("--dry-run") || cmd.Is("make gmake") && flags.Has("-n"):
		return inert
	case len(tasks) == 0 && cmd.Is("make gmake rake just"):
		return tester
	case len(tasks) == 0 || cmd.Is("npm") && tasks[0] == "ci" && len(flags.Operands) == 1:
		return writer
	case slices.ContainsFunc(tasks, namesCheck) || cmd.Is("go mvn mvnw") && slices.Contains(tasks, "install"):
		return tester
	case shell.Among(tasks[0], "run start") && !cmd.Is("docker podman") || code.IsSource(tasks[0]):
		return runner
	}
	return writer
}

// namedTask finds the task among the operands: `npm run X`, `yarn workspace web X`, `docker compose run web X`.
func namedTask(cmd *shell.Command, operands []string) []string {
	switch {
	case cmd.Is("docker podman") && slices.Contains(operands[:2], "run"):
		return operands[slices.Index(operands, "run")+1:]
	case operands[0] == "workspace" && len(operands) > 2:
		return operands[2:]
	case shell.Among(operands[0], "compose flake") || shell.Among(operands[0], "run run-script task") && (cmd.Is(taskRunners) || cmd.Is("deno hatch")):
		return operands[1:2]
	}
	return operands[:1]
}

// namesCheck looks at each part of a task's name, as in test:unit. One such as format:check is no check of behaviour.
func namesCheck(task string) bool {
	parts := strings.FieldsFunc(strings.ToLower(task), func(r rune) bool { return strings.ContainsRune(":-_", r) })
	among := func(list string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return shell.Among(part, list) })
	}
	return (among(checkWords) || shell.Among(task, testers)) && !among("lint fmt format clean")
}

func scriptRole(cmd *shell.Command) role {
	flags := shell.LeadingFlags(cmd.Args, "-m -W -X -I -M -r --import --require -cp -o")
	module := flags.Value("-m")
	switch program := code.InlineProgram(cmd); {
	case shell.Among(module, testers+" build") || flags.Has("--test --check") || cmd.Is(shell.Shells) && flags.Has("-n"):
		return tester
	case shell.Among(module, "pip venv black isort ruff flake8 pylint json.tool") || cmd.Is("perl") && flags.Has("-i") || code.WritesFiles(program):
		return writer
	case program != "" && (len(flags.Operands) == 0 || !code.IsSource(flags.Operand(0))):
		if strings.Contains(program, "import") || strings.Contains(program, "require") {
			return runner
		}
	case module != "" || len(flags.Operands) > 0 && !flags.Has("-c"):
		return runner
	}
	return writer
}

// isProjectProgram reports whether the command line calls a program by a path into the project, as in ./test.sh.
func isProjectProgram(call *hooks.Call, program string) bool {
	for word := range strings.FieldsFuncSeq(call.Command, func(r rune) bool { return strings.ContainsRune(" \t\n;&|()'\"", r) }) {
		if word == program {
			return false
		}
		isInstalled := strings.Contains(word, "node_modules/") || strings.Contains(word, "venv/") || strings.HasPrefix(word, "~")
		if strings.HasSuffix(word, "/"+program) && !isInstalled && (!filepath.IsAbs(word) || fsutil.Contains(call.Dir, word)) {
			return true
		}
	}
	return false
}
