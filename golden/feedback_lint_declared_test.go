package golden

import (
	"strings"
	"testing"
)

func declare(command string) string {
	return "[[guards.lint.tools]]\nglob = \"*.py\"\nself_contained = true\ncommand = " + command + "\n"
}

func TestLintWithADeclaredChecker(t *testing.T) {
	for _, format := range []string{"concise", "full", "grouped", "pylint"} {
		t.Run(format, func(t *testing.T) {
			p := newLintProject(t, "ruff")
			p.configure(declare(`["ruff", "check", "--no-cache", "--select=F", "--output-format=` + format + `"]`))
			const old = "print(first)\n\n\n\n\nprint(second)\n"
			p.Write("src/a.py", old)
			p.leaves("src/a.py", "# A note.\n"+old)
			p.leaves("src/a.py", "print(first)\n")
			answer := p.leaves("src/a.py", "print(first)\nprint(third)\n", "name `third`")
			if strings.Contains(answer, "name `first`") {
				t.Errorf("an old finding is reported: %s", answer)
			}
			p.expectFiles("src", "a.py")
		})
	}
}

func TestLintWithADeclaredFormatter(t *testing.T) {
	p := newLintProject(t, "ruff")
	p.configure(declare(`["ruff", "format", "--no-cache", "{file}"]`))
	p.Write("messy.py", "x=1\n")
	p.leaves("messy.py", "x=1\ny=2\n")
	p.Write("neat.py", "x = 1\n")
	p.write("neat.py", "x = 1\ny='a'\n", "ruff changed lines")
	p.expect("neat.py", "x = 1\ny = \"a\"\n")
}

func TestLintWithADeclaredFixer(t *testing.T) {
	fixer := declare(`["ruff", "check", "--no-cache", "--select=F", "--fix"]`)
	p := newLintProject(t, "ruff")
	p.configure(fixer)
	p.leaves("a.py", unusedError, "line 3: its fix would add: except OSError:")
	p.leaves("a.py", "# A note.\n"+unusedError)

	p.configure("fix = true\n" + fixer)
	p.write("b.py", unusedError, "ruff changed lines")
	p.expect("b.py", strings.Replace(unusedError, " as err", "", 1))
}

func TestLintKeepsWhatTheUserSavesWhileAToolRuns(t *testing.T) {
	p := newLintProject(t)
	p.Write("~/bin/slow", "#!/bin/sh\n[ -e saved ] || { touch saved; echo mine >>a.py; }\n")
	p.configure(declare(`["slow"]`))
	p.write("a.py", "x = 1\n")
	p.expect("a.py", "x = 1\nmine\n")
}

func TestLintRestoresAFileAtTheTimeLimit(t *testing.T) {
	p := newLintProject(t)
	p.Write("~/bin/hang", "#!/bin/sh\necho half >\"$1\"; sleep 60\n")
	p.configure("timeout = \"2s\"\n" + declare(`["hang"]`))
	answer := p.leaves("a.py", "x = 1\n", "time limit", "was put back")
	_, kept, _ := strings.Cut(answer, "its text is in ")
	p.expect(strings.TrimSuffix(kept, "."), "half\n")
}
