package lint

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/code"
)

// A linter drives one program. Each method answers for a text as if the edited file held it, and leaves that file as
// it is. With nothing to change, format and fix return the text; for one that the program refuses, they return "".
type linter interface {
	check(r *runner, text string) ([]finding, error)
	format(r *runner, text string) (string, error)
	fix(r *runner, text string) (string, error)
}

// A tool is a linter that the project has configured for a file.
type tool struct {
	linter    linter
	program   string
	dir       string // where its configuration lies
	loadsCode bool   // it may execute files of the project
}

func (t tool) name() string { return filepath.Base(t.program) }

const scriptExtensions = ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro"

// toolsFor lists, in running order, the tools that the project has configured for a file.
func toolsFor(change code.Change, settings hooks.LintSettings) []tool {
	extension := strings.ToLower(filepath.Ext(change.Path))
	var tools []tool
	for _, find := range []func(code.Change, string) tool{findBiome, findESLint, findRuff, findGofmt} {
		if found := find(change, extension); found.dir != "" {
			tools = append(tools, found)
		}
	}
	for _, extra := range settings.Tools {
		if len(extra.Command) > 0 && code.Matches([]string{extra.Glob}, change.Relative(change.Path)) {
			tools = append(tools, declaredTool(extra, change.Root))
		}
	}
	if len(tools) == 0 || !isCandidate(change, settings.Exclude) {
		return nil
	}
	return tools
}

// isCandidate reports whether the guard may work on a file, which need not exist yet.
func isCandidate(change code.Change, exclude []string) bool {
	relative := change.Relative(change.Path)
	if code.IsForeign(relative) || code.Matches(exclude, relative) {
		return false
	}
	// Through a link, a change could land on a file outside the project.
	info, err := os.Lstat(change.Path)
	return err != nil || info.Mode().IsRegular()
}

// nearest returns the first folder that passes the test, from the file's up to the project's root.
func nearest(change code.Change, test func(dir string) bool) string {
	for dir := filepath.Dir(change.Path); ; dir = filepath.Dir(dir) {
		if test(dir) {
			return dir
		}
		if len(dir) <= len(change.Root) {
			return ""
		}
	}
}

func named(names string) func(dir string) bool {
	return func(dir string) bool {
		return slices.ContainsFunc(strings.Fields(names), func(name string) bool {
			_, err := os.Stat(filepath.Join(dir, name))
			return err == nil
		})
	}
}

// projectRuns reports whether the project's tasks, commit hooks or CI hold one of the commands.
func projectRuns(change code.Change, commands ...string) bool {
	const taskFiles = `.pre-commit-config.yaml prek.toml lefthook.yml pyproject.toml package.json tox.ini noxfile.py
		Makefile justfile Justfile Taskfile.yml .gitlab-ci.yml`
	holdsCommand := func(path string) bool {
		return hasLine(path, func(line string) bool {
			return slices.ContainsFunc(commands, func(command string) bool { return strings.Contains(line, command) })
		})
	}
	return nearest(change, func(dir string) bool {
		names := strings.Fields(taskFiles)
		workflows, _ := fs.Glob(os.DirFS(dir), ".github/workflows/*.y*ml") // the pattern is well formed
		return slices.ContainsFunc(append(names, workflows...), func(name string) bool {
			return holdsCommand(filepath.Join(dir, name))
		})
	}) != ""
}

// hasLine reports whether a line of a configuration file passes the test, without its indentation and # comment.
func hasLine(path string, test func(line string) bool) bool {
	text, _ := code.Read(path) // a missing file has no lines
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		if test(strings.TrimSpace(line)) {
			return true
		}
	}
	return false
}

func startsWith(prefixes ...string) func(line string) bool {
	return func(line string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
	}
}
