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
	inert  role = iota // it neither changes nor checks code
	writer             // it may change code
	runner             // it runs the project's code, which may itself change code
	tester             // a test, a type check or a build
)

func (r role) isCheck() bool  { return r == runner || r == tester }
func (r role) mayWrite() bool { return r == runner || r == writer }

const (
	// testers check code whatever their arguments.
	testers = "pytest py.test unittest tox nox mypy pyright basedpyright ty pyrefly compileall py_compile doctest " +
		"jest vitest mocha ava tap karma tsc tsgo vue-tsc svelte-check rspec phpunit phpstan pest bats prove " +
		"gotestsum staticcheck ctest ninja gcc g++ cc c++ clang clang++ rustc javac kotlinc swiftc ghc " +
		"xcodebuild msbuild webpack rollup esbuild"
	// toolchains and taskRunners check code when they are given a task with one of the checkWords in its name.
	toolchains = "go cargo dotnet swift zig mix deno dart flutter bazel bazelisk stack cabal dune sbt lein " +
		"mvn mvnw gradle gradlew meson docker podman terraform playwright cypress vite next nuxt astro ng rails " +
		"forge nix uv poetry hatch pdm rye coverage"
	taskRunners = "make gmake just task rake npm pnpm yarn bun turbo nx composer mise pixi lerna"
	checkWords  = "test tests t spec e2e unit check checks typecheck types type tsc vet clippy nextest " +
		"build compile verify validate package assemble analyze ci all"
)

func roleOf(call *hooks.Call, cmd *shell.Command) role {
	args := shell.Texts(cmd.Args)
	startsCommand := func(check string) bool { return startsWith(cmd, strings.Fields(check)) }
	switch {
	case slices.ContainsFunc(call.Policy.Guards.StopCheck.Checks, startsCommand):
		return tester
	case code.IsInert(cmd) || cmd.WantsHelp() || slices.Contains(args, "--collect-only"):
		return inert
	case cmd.Is(testers), cmd.Is("cmake") && slices.Contains(args, "--build"):
		return tester
	case isLauncher(cmd) && slices.ContainsFunc(args, namesCheck):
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

// startsWith reports whether the words are a command's program and its first arguments.
func startsWith(cmd *shell.Command, words []string) bool {
	if len(words) == 0 || len(words)-1 > len(cmd.Args) {
		return false
	}
	return filepath.Base(words[0]) == cmd.Program && slices.Equal(words[1:], shell.Texts(cmd.Args[:len(words)-1]))
}

// isLauncher covers the wrappers that the shell package does not unwrap, as in `nix develop -c pytest`.
func isLauncher(cmd *shell.Command) bool {
	launchers := []string{"xvfb-run", "nix develop", "mise exec", "mise x", "go tool", "nx affected", "nx run-many"}
	return slices.ContainsFunc(launchers, func(words string) bool { return startsWith(cmd, strings.Fields(words)) })
}

func taskRole(cmd *shell.Command) role {
	flags := shell.ParseFlags(cmd.Args,
		"-C -f -p -F --filter --prefix --cwd --dir --directory --file --workspace --manifest-path")
	tasks := tasksAmong(cmd, shell.Texts(flags.Operands))
	switch {
	case flags.Has("--dry-run"), cmd.Is("make gmake") && flags.Has("-n"):
		return inert
	case len(tasks) == 0 && cmd.Is("make gmake rake just"):
		return tester // the default task
	case len(tasks) == 0:
		return writer
	case cmd.Is("npm") && tasks[0] == "ci" && len(flags.Operands) == 1:
		return writer // it installs, unlike `npm run ci`
	case slices.ContainsFunc(tasks, namesCheck), cmd.Is("go mvn mvnw") && slices.Contains(tasks, "install"):
		return tester
	case code.IsSource(tasks[0]), shell.Among(tasks[0], "run start") && !cmd.Is("docker podman"):
		return runner
	}
	return writer
}

// tasksAmong finds the tasks in the operands: `make X Y`, `npm run X`, `yarn workspace web X`, `docker run image X`.
func tasksAmong(cmd *shell.Command, operands []string) []string {
	// These are no tasks: NAME=value, the number after -j, and a toolchain as in `cargo +nightly`.
	words := slices.DeleteFunc(operands, func(word string) bool {
		isNumber := strings.Trim(word, "0123456789"+shell.Unknown) == ""
		return strings.Contains(word, "=") || isNumber || strings.HasPrefix(word, "+")
	})
	hasRunCommand := cmd.Is(taskRunners) || cmd.Is("deno hatch")
	switch {
	case len(words) < 2 || cmd.Is("make gmake just mvn mvnw gradle gradlew"): // these take several
		return words
	case cmd.Is("docker podman") && slices.Contains(words[:2], "run"):
		return words[slices.Index(words, "run")+1:]
	case words[0] == "workspace" && len(words) > 2:
		return words[2:]
	case shell.Among(words[0], "compose flake"), hasRunCommand && shell.Among(words[0], "run run-script task"):
		return words[1:2]
	}
	return words[:1]
}

// namesCheck looks at each part of a task's name, as in test:unit. One such as format:check is no check of behaviour.
func namesCheck(task string) bool {
	parts := strings.FieldsFunc(strings.ToLower(task), func(r rune) bool { return strings.ContainsRune(":-_", r) })
	hasPart := func(list string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return shell.Among(part, list) })
	}
	return (hasPart(checkWords) || shell.Among(task, testers)) && !hasPart("lint fmt format clean")
}

func scriptRole(cmd *shell.Command) role {
	flags := shell.LeadingFlags(cmd.Args, "-m -W -X -I -M -r --import --require -cp -o")
	module := flags.Value("-m")
	program := code.InlineProgram(cmd)
	checksSyntax := cmd.Is(shell.Shells) && flags.Has("-n")
	editsInPlace := cmd.Is("perl") && flags.Has("-i")
	isInline := program != "" && !code.IsSource(flags.Operand(0))
	switch {
	case shell.Among(module, testers+" build"), flags.Has("--test --check"), checksSyntax:
		return tester
	case shell.Among(module, "pip venv black isort ruff flake8 pylint json.tool"):
		return writer
	case editsInPlace, code.WritesFiles(program):
		return writer
	case isInline && code.ContainsAny(program, "import", "require"):
		return runner // it may load the project's code
	case isInline:
		return writer
	case module != "", len(flags.Operands) > 0 && !flags.Has("-c"):
		return runner
	}
	return writer
}

// isProjectProgram reports whether the command line calls a program by a path into the project, as in ./test.sh.
func isProjectProgram(call *hooks.Call, program string) bool {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\n;&|()'\"", r) }
	for word := range strings.FieldsFuncSeq(call.Command, isSeparator) {
		if word == program {
			return false
		}
		isInstalled := code.ContainsAny(word, "node_modules/", "venv/") || strings.HasPrefix(word, "~")
		isInProject := !filepath.IsAbs(word) || fsutil.Contains(call.Dir, word)
		if strings.HasSuffix(word, "/"+program) && isInProject && !isInstalled {
			return true
		}
	}
	return false
}
