package harness

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"playbook/golden/rig"
)

// Each second edit matches only if the guard left the first alone, or told the agent how it changed.
var lintScenario = scenario{
	name:  "lint",
	setUp: installLinters,
	project: func(w *world) {
		w.Exec("git", "config", "playbook.lint", "true")
		w.Write("pyproject.toml", "[tool.ruff.lint]\nselect = [\"F\"]\n")
		w.Write("legacy.py", "a = 'x'\nprint(OLD_NAME)\n")
		w.Write("neat/ruff.toml", "[lint]\nselect = [\"F\"]\n[format]\n")
		w.Write("neat/a.py", "a = 1\nb = 2\n")
		w.Write("web/biome.json", `{"formatter": {"enabled": true}}`)
		w.Write("web/a.js", "console.log(1);\n")
		w.Write("node/eslint.config.mjs", `export default [{rules: {"no-var": "error", "no-undef": "error"}}];`)
		w.Write("node/a.js", "var a = OLD_NAME;\nlet b = 1;\n")
	},
	steps: []rig.Step{
		rig.ReadFile("legacy.py"),
		rig.EditFile("legacy.py", "a = 'x'", "# A note.\na = 'x'"),
		rig.EditFile("legacy.py", "a = 'x'", "a = 'y'"),
		rig.ReadFile("neat/a.py"),
		rig.EditFile("neat/a.py", "b = 2", "b=[3,4]"),
		rig.ReadFile("web/a.js"),
		rig.EditFile("web/a.js", "console.log(1);", "let sum = 0;\nconsole.log(sum);"),
		rig.EditFile("web/a.js", "let sum = 0;", "let sum = 0;\nsum += 1;"),
		rig.ReadFile("node/a.js"),
		rig.EditFile("node/a.js", "let b = 1;", "let b = NEW_NAME;"),
	},
	behaviours: []behaviour{
		{name: "a file keeps its own style", holds: fileIs("legacy.py", "# A note.\na = 'y'\nprint(OLD_NAME)\n")},
		{name: "a formatted file stays formatted", holds: fileIs("neat/a.py", "a = 1\nb = [3, 4]\n")},
		{name: "the model is shown the new line", holds: modelSees("b = [3, 4]")},
		{name: "a fix is reported", holds: modelSees("lint/style/useConst")},
		{name: "it is not applied", holds: fileIs("web/a.js", "let sum = 0;\nsum += 1;\nconsole.log(sum);\n")},
		{name: "eslint fixes nothing", holds: fileIs("node/a.js", "var a = OLD_NAME;\nlet b = NEW_NAME;\n")},
		{name: "a new finding is reported", holds: modelSees("line 2: no-undef")},
		{name: "ruff's old finding is not", holds: neverSent("F821")},
		{name: "nor is eslint's", holds: neverSent("line 1: no-")},
	},
}

var lintThroughTheShell = scenario{
	name:  "a patch through the shell",
	setUp: installLinters,
	project: func(w *world) {
		w.Write("ruff.toml", "[lint]\nselect = [\"F\"]\n[format]\n")
		w.Write("a.py", "a = OLD_NAME\nb = 2\n")
	},
	steps: []rig.Step{rig.Shell("apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n" +
		"@@\n-b = 2\n+b=NEW_NAME\n*** End Patch\nEOF\n")},
	behaviours: []behaviour{
		{name: "its line is formatted", holds: fileIs("b.py", "a = OLD_NAME\nb = NEW_NAME\n")},
		{name: "the model is shown the new line", holds: modelSees("b = NEW_NAME")},
		{name: "its finding is reported", holds: modelSees("line 2: F821")},
		{name: "the old one is not", holds: neverSent("line 1: F821")},
	},
}

func TestLint(t *testing.T) {
	play := func(driver rig.Driver, s scenario) {
		t.Run(driver.Name()+"/"+s.name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, driver)
			s.setUp(w)
			s.play(w, false)
		})
	}
	for _, driver := range drivers {
		play(driver, lintScenario)
	}
	play(rig.Codex, lintThroughTheShell)
}

// installLinters puts the real tools on the PATH, outside the project.
func installLinters(w *world) {
	installGuards(w)
	bin := filepath.Join(w.Root, "linters")
	w.must(os.Mkdir(bin, 0o755))
	for _, tool := range []string{"ruff", "biome", "eslint"} {
		w.must(os.Symlink(rig.Tool(w.t, tool), filepath.Join(bin, tool)))
	}
	w.Env = append(w.Env, "PATH="+strings.Join([]string{bin, rig.NodePath(w.t)}, string(os.PathListSeparator)))
}
