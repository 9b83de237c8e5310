package lint

import (
	"os"
	"path/filepath"
	"slices"

	"playbook/hooks"
	"playbook/hooks/internal/code"
	"playbook/hooks/shell"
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

// A builtIn is a tool that needs no setting of playbook's: it runs wherever the project has a configuration for it.
type builtIn struct {
	tool         tool
	extensions   string
	isConfigured func(dir string) bool
}

// builtIns are in running order. Of two rows for one program, the first that is configured counts.
func builtIns() []builtIn {
	const scripts = ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro"
	// Even a configuration of ESLint's in JSON names plugins and parsers to load.
	flatESLint := tool{linter: eslint{skipIgnored: "--no-warn-ignored"}, program: "eslint", loadsCode: true}
	legacyESLint := tool{linter: eslint{skipIgnored: "--quiet"}, program: "eslint", loadsCode: true}
	return []builtIn{
		{tool{linter: biome{}, program: "biome"}, scripts + " .json .jsonc .css", holdsOneOf(biomeConfigurations)},
		{flatESLint, scripts, holdsOneOf(flatESLintConfigurations)},
		{legacyESLint, scripts, holdsOneOf(legacyESLintConfigurations)},
		{tool{linter: ruff{}, program: "ruff"}, ".py .pyi", configuresRuff},
		{tool{linter: gofmt{}, program: "gofmt"}, ".go", holdsOneOf("go.mod")},
	}
}

// toolsFor lists, in running order, the tools that the project has configured for a file.
func toolsFor(change code.Change, settings hooks.LintSettings) (tools []tool) {
	folders := foldersAbove(change)
	for _, row := range builtIns() {
		isListed := slices.ContainsFunc(tools, func(t tool) bool { return t.program == row.tool.program })
		if isListed || !shell.Among(code.Extension(change.Path), row.extensions) {
			continue
		}
		if nearest := slices.IndexFunc(folders, row.isConfigured); nearest >= 0 {
			row.tool.dir = folders[nearest]
			tools = append(tools, row.tool)
		}
	}
	for _, setting := range settings.Tools {
		if len(setting.Command) > 0 && code.Matches([]string{setting.Glob}, change.Relative(change.Path)) {
			tools = append(tools, declaredTool(setting, change.Root))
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
