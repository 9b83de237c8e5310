package golden

import "testing"

const (
	ruffLints   = "[tool.ruff.lint]\nselect = [\"F\"]\n"
	ruffFormats = ruffLints + "[tool.ruff.format]\n"
	unusedError = "try:\n    print(1)\nexcept OSError as err:\n    print(2)\n"
)

func TestLintFormatsOnlyWhereTheProjectUsesTheFormatter(t *testing.T) {
	p := newLintProject(t, "ruff", "biome")
	p.Write("pyproject.toml", "[project]\nname = \"app\"\n")
	p.leaves("other.py", "x=missing\n")

	p.Write("pyproject.toml", ruffLints+"# We do not run ruff format.\n")
	p.Write("old.py", "x = 'a'\n")
	p.leaves("old.py", "# A note.\nx = 'a'\n")
	p.Write("by_chance.py", "x = 1\n")
	p.leaves("by_chance.py", "x = 1\ny = 'a'\n")
	p.leaves("new.py", "y = 'a'\n")
	p.Write("biome.json", "{}")
	p.leaves("new.ts", "export const a=1\n")

	p.Write(".github/workflows/ci.yml", "run: ruff format --check && biome ci\n")
	p.write("-a b.py", "y = 'a'\n", "ruff changed lines", `y = "a"`)
	p.expect("-a b.py", "y = \"a\"\n")
	p.write("[id] a.ts", "export const a=1\n", "biome changed lines")
	p.expect("[id] a.ts", "export const a = 1;\n")
	p.Write("biome.json", `{"formatter": {"enabled": false}}`)
	p.leaves("off.ts", "export const a=1\n")
}

func TestLintWithRuff(t *testing.T) {
	p := newLintProject(t, "ruff")
	p.Write("pyproject.toml", "[tool.ruff]\nfix = true\nexclude = [\"legacy\"]\n"+ruffFormats)
	p.leaves("legacy/old.py", "x=missing\n")

	p.Write("src/messy.py", "x=1\n")
	p.leaves("src/messy.py", "x=1\ny=2\n")
	p.Write("src/neat.py", "x = 1\r\n")
	p.write("src/neat.py", "x = 1\r\ny=missing\r\n", "Lines 1 to 2 now read:\nx = 1\r\ny = missing", "line 2: F821")
	p.expect("src/neat.py", "x = 1\r\ny = missing\r\n")
	p.leaves("src/new.py", unusedError, "line 3: F841", "(fix: Remove assignment")

	p.expectFiles(".", ".git", ".harness", "legacy", "pyproject.toml", "src")
	p.Write("pyproject.toml", "[tool.ruff]\nline-length = \"long\"\n")
	p.leaves("a.py", "x = 1\n", "ruff could not check a.py", "line-length")
	p.leaves("a.py", "x = 2\n")
}

func TestLintWithBiome(t *testing.T) {
	p := newLintProject(t, "biome")
	p.leaves("other.js", "debugger\n")
	p.Write("web/biome.json", `{"formatter": {}, "files": {"includes": ["**", "!legacy"]}}`)
	p.leaves("web/legacy/old.js", "debugger\n")

	const old = "export function f() {\n\tdebugger;\n}\n"
	p.Write("web/a.js", old)
	answer := p.leaves("web/a.js", "let sum = 0;\nconsole.log(sum);\n"+old, "useConst")
	p.reportsOnly(answer, "line 1: lint/style/useConst")
	p.expectFiles("web", "a.js", "biome.json", "legacy")

	// The copy with the earlier text lies outside these includes.
	p.Write("web/biome.json", `{"files": {"includes": ["a.js"]}}`)
	p.Write("web/a.js", old)
	p.reportsOnly(p.leaves("web/a.js", "debugger;\n"+old, "noDebugger"), "line 1: lint/suspicious/noDebugger")
}

// Biome 1 replaces characters in what it prints. The stand-in does the same.
func TestLintRefusesGarbledOutputFromBiome(t *testing.T) {
	p := newLintProject(t)
	p.Write("~/bin/biome", "#!/bin/sh\nsed 's/✔/√/; s/a=/a = /'\n")
	p.Write("biome.json", `{"formatter": {}}`)
	p.write("plain.js", "a='é'\n", "a = 'é'")
	p.leaves("tick.js", "a='✔'\n")
}

func TestLintWithESLint(t *testing.T) {
	p := newLintProject(t, "eslint")
	p.Write("eslint.config.mjs", `import {writeFileSync} from "node:fs"; writeFileSync("loaded", "yes");
console.log("Loading");
export default [{ignores: ["legacy/"]}, {rules: {"no-undef": "error", "no-var": "error"}}];`)
	const source = "var a = missing;\n"
	p.leaves("app.js", source, "git config playbook.lint true")
	p.leaves("[id] a.js", source)
	p.expect("loaded", "")

	p.Exec("git", "config", "playbook.lint", "true")
	answer := p.leaves("[id] a.js", "var b = 1;\n"+source, `(fix: write "let b = 1;")`)
	p.reportsOnly(answer, "line 1: no-var")
	p.leaves("legacy/old.js", source)

	// The syntax error hid the old findings, and mending it does not make them new.
	p.Write("broken.js", source+"let b = (;\n")
	p.reportsOnly(p.leaves("broken.js", source+"let b = other;\n", "other"), "line 2: no-undef")
}

func TestLintWithGofmt(t *testing.T) {
	p := newLintProject(t, "gofmt")
	p.Write("go.mod", "module app\n")
	p.write("a.go", "package a\nvar x=1\n", "gofmt changed lines")
	p.expect("a.go", "package a\n\nvar x = 1\n")
	p.leaves("b.go", "package a\nfunc {\n", "gofmt found problems", "line 2")

	p.Write("c.go", "package a\n\ntype T struct {\n\ta int\n}\n")
	p.leaves("c.go", "package a\n\ntype T struct {\n\ta int\n\tlonger int\n}\n", "lines that you did not touch")
}

func TestLintAppliesFixesOnRequest(t *testing.T) {
	p := newLintProject(t, "ruff", "biome", "eslint")
	p.configure("fix = true\n")
	p.Exec("git", "config", "playbook.lint", "true")
	p.Write("pyproject.toml", ruffLints)
	p.write("new.py", "import os\nx=f'a'\n", "ruff changed lines", "F401")
	p.expect("new.py", "import os\nx='a'\n")
	p.Write("old.py", unusedError)
	p.leaves("old.py", "# A note.\n"+unusedError)

	p.Write("b/biome.json", "{}")
	p.write("b/a.js", "let a=0\nconsole.log(a)\n", "biome changed lines")
	p.expect("b/a.js", "const a=0\nconsole.log(a)\n")
	// This fix belongs to the edit, but lies on a line that the edit did not touch.
	p.Write("b/a.js", "let a=0\na++\nconsole.log(a)\n")
	p.leaves("b/a.js", "let a=0\nconsole.log(a)\n", "line 1: lint/style/useConst")

	p.Write("e/eslint.config.mjs", `export default [{rules: {"no-var": "error"}}];`)
	p.write("e/a.js", "var a = 1;\n", "eslint changed lines")
	p.expect("e/a.js", "let a = 1;\n")
}

func TestLintReportsOnlyAddedFindings(t *testing.T) {
	const old = "import os\n\nprint(missing)\nprint(1)\nprint(2)\n"
	p := newLintProject(t, "ruff")
	p.Write("pyproject.toml", "[tool.ruff.lint]\nselect = [\"F\", \"D100\"]\n")
	for text, wanted := range map[string][]string{
		"# Shifted.\n" + old: nil,
		"import os\n\nprint(1)\nprint(2)\nprint(missing)\n":    nil,
		"import os\n\nprint(missing, 0)\nprint(1)\nprint(2)\n": nil,
		old + "print(missing)\n":                               {"line 6: F821"},
		"import os\n\nprint(1)\nprint(2)\nlen(missing)\n":      {"line 5: F821"},
	} {
		p.Write("a.py", old)
		p.reportsOnly(p.leaves("a.py", text, wanted...), wanted...)
	}
}

func TestLintFollowsEveryKindOfEdit(t *testing.T) {
	const old = "x=missing\n"
	p := newLintProject(t, "ruff")
	p.Write("pyproject.toml", ruffFormats)
	p.Write("a.py", old)
	p.Write("b.py", "x = 1\n")

	answer := p.patch("*** Update File: a.py\n*** Move to: moved.py\n@@\n+y=other\n"+
		"*** Update File: b.py\n@@\n+y=2\n*** Add File: c.py\n+z=3\n", func() {
		p.Exec("rm", "a.py")
		p.Write("moved.py", old+"y=other\n")
		p.Write("b.py", "x = 1\ny=2\n")
		p.Write("c.py", "z=3\n")
	})
	p.reportsOnly(answer, "line 2: F821 Undefined name `other`")
	p.holds(answer, "These files changed after your edit: b.py, c.py.")
	p.expect("moved.py", old+"y=other\n")
	p.expect("b.py", "x = 1\ny = 2\n")

	p.reportsOnly(p.shell("sed -i s/other/third/ moved.py"), "line 2: F821 Undefined name `third`")
	p.reportsOnly(p.shell("mv moved.py d.py && echo z=1 >> d.py"))
	p.expect("d.py", old+"y=third\nz=1\n")
	p.holds(p.shell("sort d.py > e.py && sed -i s/z=1/z=2/ e.py"), "Its earlier text is not known")
	p.expect("e.py", old+"y=third\nz=2\n")

	// Lines that a backup or git brings in are not the agent's.
	p.holds(p.shell("cp d.py d.bak && echo z=3 > d.py && mv d.bak d.py"))
	p.expect("d.py", old+"y=third\nz=1\n")
	p.Write("b.py", "x=1\n")
	p.Exec("git", "add", "b.py")
	p.Write("b.py", "x = 1\n")
	p.holds(p.shell("git restore b.py && echo y=2 >> b.py"))
	p.expect("b.py", "x=1\ny=2\n")
}

func TestLintRewritesOnlyWhatTheEditHolds(t *testing.T) {
	const mine = "mine = {'k':1}\n"
	p := newLintProject(t, "ruff")
	p.Write("pyproject.toml", ruffFormats)
	p.Write("a.py", "a = 1\n")
	p.holds(p.patch("*** Update File: a.py\n@@\n-a = 1\n+a = 2\n", func() { p.Write("a.py", "a = 2\n"+mine) }))
	p.expect("a.py", "a = 2\n"+mine)

	p.Write("other.py", "a = 1\n"+mine)
	p.Exec("git", "add", "other.py")
	for command, want := range map[string]string{
		"git show :other.py > a.py && sed -i 's/a = 1/a = 2/' a.py": "a = 2\n" + mine,
		"cat other.py > a.py && echo 'b = 1' >> a.py":               "a = 1\n" + mine + "b = 1\n",
		"cat other.py >> a.py; echo 'b = 1' >> a.py":                "a = 1\na = 1\n" + mine + "b = 1\n",
		`echo "$(cat other.py)" > a.py`:                             "a = 1\n" + mine,
		"echo b=1 >> a.py && echo c=1 >> a.py":                      "a = 1\nb = 1\nc = 1\n",
		"cat > a.py <<EOF\nb=1\nEOF":                                "b = 1\n",
	} {
		p.Write("a.py", "a = 1\n")
		p.shell(command)
		p.expect("a.py", want)
	}
}

func TestLintKeepsNoTextPastTheStop(t *testing.T) {
	p := newLintProject(t, "ruff")
	p.configure("")
	p.Env = append(p.Env, "PLAYBOOK_GUARDS_OFF=stop-check")
	p.Write("pyproject.toml", ruffLints)
	p.Write("app.py", "x = 'CANARY'\n")
	isKept := func() bool {
		return p.Command("grep", "-rq", "CANARY", p.Path("~/.local/share/playbook/state")).Run() == nil
	}
	p.leaves("app.py", "x = 'CANARY'\ny = 1\n")
	if isKept() {
		t.Error("the text outlived its edit")
	}
	p.hook("pre-tool-use-apply-patch-update")
	if !isKept() {
		t.Fatal("the text was not kept for the edit")
	}
	p.hook("stop-after-block")
	if isKept() {
		t.Error("the text of a failed edit outlived the stop")
	}
}
