package lint

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks/internal/code"
	"playbook/internal/fsutil"
)

// foldersAbove lists the folders from the file's own up to the project's root.
func foldersAbove(change code.Change) (folders []string) {
	for dir := filepath.Dir(change.Path); ; dir = filepath.Dir(dir) {
		folders = append(folders, dir)
		if len(dir) <= len(change.Root) {
			return folders
		}
	}
}

// holdsOneOf makes a test for a folder that has one of the space-separated names in it.
func holdsOneOf(names string) func(dir string) bool {
	return func(dir string) bool {
		return slices.ContainsFunc(strings.Fields(names), func(name string) bool {
			return fsutil.Exists(filepath.Join(dir, name))
		})
	}
}

// projectRuns reports whether the project's tasks, commit hooks or CI hold one of the commands.
func projectRuns(change code.Change, commands ...string) bool {
	const taskFiles = `.pre-commit-config.yaml prek.toml lefthook.yml pyproject.toml package.json tox.ini noxfile.py
		Makefile justfile Justfile Taskfile.yml .gitlab-ci.yml`
	for _, dir := range foldersAbove(change) {
		workflows, _ := fs.Glob(os.DirFS(dir), ".github/workflows/*.y*ml") // the pattern is well formed
		for _, name := range append(strings.Fields(taskFiles), workflows...) {
			if code.ContainsAny(configuration(dir, name), commands...) {
				return true
			}
		}
	}
	return false
}

// configuration returns a file's lines without their indentation and # comments. Each line comes after a "\n", by
// which a search can ask for the start of one. A missing file has no lines.
func configuration(dir, name string) string {
	text, _ := code.Read(filepath.Join(dir, name))
	var lines strings.Builder
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		lines.WriteString("\n" + strings.TrimSpace(line))
	}
	return lines.String()
}
