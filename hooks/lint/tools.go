package lint

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/code"
	"playbook/hooks/shell"
)

const placeholder = "{file}"

// A tool is one run of a program on the edited file.
type tool struct {
	command   []string
	dir       string // where its configuration lies
	loadsCode bool   // it may execute files of the project
}

// toolsFor lists, in running order, the tools that the project has configured for a file.
func toolsFor(change code.Change, declared []hooks.LintTool) (tools []tool) {
	add := func(dir string, loadsCode bool, command ...string) {
		if dir != "" {
			tools = append(tools, tool{command, dir, loadsCode})
		}
	}
	extension := strings.ToLower(filepath.Ext(change.Path))
	const scripts = ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro"
	if shell.Among(extension, scripts+" .json .jsonc .css") {
		add(nearest(change, named("biome.json biome.jsonc .biome.json .biome.jsonc")), false,
			"biome", "check", "--write", "--colors=off", "--no-errors-on-unmatched", "--files-ignore-unknown=true")
	}
	switch {
	case shell.Among(extension, scripts):
		// Even a JSON configuration names plugins and parsers to load.
		if dir := nearest(change, named("eslint.config.js eslint.config.mjs eslint.config.cjs eslint.config.ts eslint.config.mts eslint.config.cts")); dir != "" {
			add(dir, true, "eslint", "--fix", "--no-color", "--no-warn-ignored", "--max-warnings=0")
		} else {
			add(nearest(change, named(".eslintrc .eslintrc.js .eslintrc.cjs .eslintrc.json .eslintrc.yml .eslintrc.yaml")), true,
				"eslint", "--fix", "--no-color", "--quiet")
		}
	case shell.Among(extension, ".py .pyi"):
		dir := nearest(change, configuresRuff)
		// An agent often adds an import one edit before its use, so an unused one is reported and left in.
		add(dir, false, "ruff", "check", "--fix", "--quiet", "--no-cache", "--force-exclude", "--output-format=concise",
			"--config", `lint.extend-unfixable = ["F401"]`)
		add(dir, false, "ruff", "format", "--quiet", "--no-cache", "--force-exclude")
	case extension == ".go":
		add(nearest(change, named("go.mod")), false, "gofmt", "-w")
	}
	for _, extra := range declared {
		if len(extra.Command) > 0 && code.Matches([]string{extra.Glob}, change.Relative(change.Path)) {
			add(change.Root, !extra.SelfContained, extra.Command...)
		}
	}
	return tools
}

// arguments names the file by its absolute path, which no program can take for an option.
func (t tool) arguments(file string) []string {
	args := slices.Clone(t.command[1:])
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, placeholder) }) {
		return append(args, file)
	}
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], placeholder, file)
	}
	return args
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

func configuresRuff(dir string) bool {
	text, _ := code.Read(filepath.Join(dir, "pyproject.toml"))
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "[tool.ruff") {
			return true
		}
	}
	return named("ruff.toml .ruff.toml")(dir)
}
