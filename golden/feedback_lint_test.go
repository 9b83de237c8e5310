package golden

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"playbook/golden/rig"
)

type lintProject struct {
	*rig.Sandbox
	t *testing.T
}

// newLintProject puts real tools in a folder on the PATH, outside the project.
func newLintProject(t *testing.T, tools ...string) lintProject {
	p := lintProject{rig.NewSandbox(t), t}
	p.Env = append(p.Env, "PATH="+p.Path("~/bin")+":"+rig.NodePath(t))
	for _, tool := range tools {
		p.link(rig.Tool(t, tool), "~/bin/"+tool)
	}
	return p
}

func (p lintProject) link(target, name string) {
	if err := os.MkdirAll(filepath.Dir(p.Path(name)), 0o755); err != nil {
		p.t.Fatal(err)
	}
	if err := os.Symlink(target, p.Path(name)); err != nil {
		p.t.Fatal(err)
	}
}

// write has the agent write a file, and requires the hook's answer to hold each text; with none, to be empty.
func (p lintProject) write(name, text string, wanted ...string) {
	p.t.Helper()
	p.Write(name, text)
	payload, err := capturedPayload("claude", "PostToolUse-Write", p.Project, "tool_input.file_path="+p.Path(name), "tool_input.content="+text)
	if err != nil {
		p.t.Fatal(err)
	}
	hook := p.Command(rig.Binary(), "hook", "claude")
	hook.Stdin = bytes.NewReader(payload)
	answer, err := hook.CombinedOutput()
	if err != nil || len(wanted) == 0 && len(answer) > 0 || bytes.Contains(answer, []byte(`"decision"`)) {
		p.t.Fatalf("%s: unexpected answer (%v): %s", name, err, answer)
	}
	for _, want := range wanted {
		if !strings.Contains(string(answer), want) {
			p.t.Fatalf("%s: the answer lacks %q: %s", name, want, answer)
		}
	}
}

func (p lintProject) expect(name, want string) {
	p.t.Helper()
	if got := p.Read(name); got != want {
		p.t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func TestLintWithRuff(t *testing.T) {
	p := newLintProject(t, "ruff")
	p.Write("pyproject.toml", "[project]\nname = \"app\"\n")
	p.write("other.py", "x=missing\n")

	p.Write("pyproject.toml", "[tool.ruff]\nexclude = [\"legacy\"]\n[tool.ruff.lint]\nselect = [\"F\"]\n")
	p.write("-a b.py", "x=f'a'\n")
	p.expect("-a b.py", "x = \"a\"\n")
	p.write("app.py", "import os\nx=missing\n", "F821", "F401")
	p.expect("app.py", "import os\n\nx = missing\n")
	p.write("legacy/old.py", "x=missing\n")
	p.expect("other.py", "x=missing\n")
	if _, err := os.Stat(p.Path(".ruff_cache")); err == nil {
		t.Error("ruff left a cache in the project")
	}
}

func TestLintWithBiome(t *testing.T) {
	p := newLintProject(t, "biome")
	p.write("other.js", "debugger\n")
	p.Write("web/biome.json", `{"files": {"includes": ["**", "!legacy"]}}`)
	p.write("web/[id] a.ts", "export const a=1\n")
	p.expect("web/[id] a.ts", "export const a = 1;\n")
	p.write("web/bad.js", "export function f() {\n\tdebugger;\n}\n", "noDebugger")
	p.write("web/legacy/old.js", "debugger\n")
}

func TestLintWithESLint(t *testing.T) {
	p := newLintProject(t, "eslint")
	p.Write("eslint.config.mjs", `import {writeFileSync} from "node:fs"; writeFileSync("loaded", "yes");
export default [{ignores: ["legacy/"]}, {rules: {"no-undef": "error", "no-var": "error"}}];`)
	const source = "var a = missing;\n"
	p.write("app.js", source, "git config playbook.lint true")
	p.write("app.js", source)
	p.expect("loaded", "")

	p.Exec("git", "config", "playbook.lint", "true")
	p.write("[id] a.js", source, "no-undef")
	p.expect("[id] a.js", "let a = missing;\n")
	p.expect("app.js", source)
	p.write("legacy/old.js", source)
}

func TestLintWithGofmt(t *testing.T) {
	p := newLintProject(t, "gofmt")
	p.Write("go.mod", "module app\n")
	p.write("a.go", "package a\nvar x=1\n")
	p.expect("a.go", "package a\n\nvar x = 1\n")
	p.write("b.go", "package a\nfunc {\n", "gofmt found problems", "b.go:2")
}
