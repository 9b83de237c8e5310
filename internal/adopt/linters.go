package adopt

import "slices"

// linter is a tool that has a config template.
type linter struct {
	id, file, template string
	summary, install   string
	// configs are the tool's other config files. A new file would hide any of them, in this folder or above it.
	configs []string
	// manifest is a file that may hold the tool's settings instead, and inManifest says whether it does in a folder.
	manifest   string
	inManifest func(prefix string) bool
}

func (p *Project) auditLinters(stacks []Stack) []Item {
	var items []Item
	for _, l := range p.linters(stacks) {
		item := Item{ID: l.id, State: Offered, Summary: l.summary, File: l.file, Template: l.template, Next: l.install}
		if config := p.configOf(l); config != "" {
			item.foundIn(config)
		}
		items = append(items, item)
	}
	return items
}

// configOf names the file that has a linter's settings, or is "".
func (p *Project) configOf(l linter) string {
	for _, prefix := range p.upwards() {
		for _, name := range append([]string{l.file}, l.configs...) {
			if found := p.find(prefix + name); found != "" {
				return found
			}
		}
		if l.manifest != "" && l.inManifest(prefix) {
			return prefix + l.manifest
		}
	}
	return ""
}

func (p *Project) linters(stacks []Stack) []linter {
	var linters []linter
	if slices.Contains(stacks, TypeScript) || slices.Contains(stacks, JavaScript) {
		linters = append(linters, p.nodeLinters()...)
	}
	if slices.Contains(stacks, Python) {
		linters = append(linters, p.pythonLinters()...)
	}
	if slices.Contains(stacks, Go) {
		linters = append(linters, linter{
			id: "golangci-lint", file: ".golangci.yml", template: "golangci.yml",
			summary: "dropped errors, unchecked assertions, suppressions, complexity",
			install: "Install golangci-lint 2.",
			configs: []string{".golangci.yaml", ".golangci.toml", ".golangci.json"},
		})
	}
	return linters
}

func (p *Project) nodeLinters() []linter {
	add := "Run: " + p.nodeToolchain().addDev
	// ESLint's plugins need TypeScript, but naming it would upgrade the project's own.
	typescript := " typescript"
	if p.has("tsconfig.json") {
		typescript = ""
	}
	return []linter{{
		id: "biome", file: "biome.json", template: "biome.json",
		summary: "promises, imports, any, suppressions, complexity; no plugins to install",
		install: add + "@biomejs/biome",
		configs: []string{"biome.jsonc", ".biome.json", ".biome.jsonc"},
	}, {
		id: "eslint", file: "eslint.config.mjs", template: "eslint.config.mjs",
		summary: "promises, imports, any, suppressions, complexity; full type information",
		install: add + "eslint @eslint/js typescript-eslint eslint-plugin-import-x eslint-import-resolver-typescript" +
			" eslint-plugin-sonarjs @eslint-community/eslint-plugin-eslint-comments" + typescript,
		configs: []string{
			"eslint.config.js", "eslint.config.cjs", "eslint.config.ts", "eslint.config.mts", "eslint.config.cts",
			".eslintrc", ".eslintrc.js", ".eslintrc.cjs", ".eslintrc.json", ".eslintrc.yml", ".eslintrc.yaml",
		},
		manifest:   "package.json",
		inManifest: func(prefix string) bool { return p.packageJSON(prefix).ESLintConfig != nil },
	}}
}

func (p *Project) pythonLinters() []linter {
	add := "Run: " + p.pythonToolchain().addDev
	return []linter{{
		id: "ruff", file: "ruff.toml", template: "ruff.toml",
		summary:    "dropped tasks, undefined names, Any, suppressions, complexity",
		install:    add + "ruff",
		configs:    []string{".ruff.toml"},
		manifest:   "pyproject.toml",
		inManifest: func(prefix string) bool { return p.pythonTool(prefix, "ruff") },
	}, {
		id: "pyright", file: "pyrightconfig.json", template: "pyrightconfig.json",
		summary:    "dropped awaits, unresolved imports, type errors",
		install:    add + "pyright",
		manifest:   "pyproject.toml",
		inManifest: func(prefix string) bool { return p.pythonTool(prefix, "pyright", "basedpyright") },
	}}
}
