package sinapsis

import (
	"os/exec"
	"strings"
	"testing"

	"playbook/golden/rig"
)

func TestSyntaxProblemAgreesWithNode(t *testing.T) {
	triggers := []string{
		`auth\.uid`, `git(?= commit)`, `(?<!no-)verify`, `(?<word>a)\k<word>`, `(a)\1`, `\u00e9`, `[^]`, `[(]`, `[\]]x`, `a{2000}`, `\(?x`, `a+?`, `(?:a|b)`,
		`(open`, `close)`, `[class`, `*.sql`, `end\`, `(?P<n>a)`, `(?>a)`, `(?#note)`, `a?*`, `a|+`,
	}
	const compile = `for (const t of process.argv.slice(1)) try { new RegExp(t, "i"); console.log("valid") } catch { console.log("invalid") }`
	output, err := exec.Command(rig.Tool(t, "node"), append([]string{"-e", compile}, triggers...)...).Output()
	verdicts := strings.Fields(string(output))
	if err != nil || len(verdicts) != len(triggers) {
		t.Fatalf("node: %v\n%s", err, output)
	}
	for i, trigger := range triggers {
		if problem := syntaxProblem(trigger); (problem == "") != (verdicts[i] == "valid") {
			t.Errorf("%s is %s in node, and we say %q", trigger, verdicts[i], problem)
		}
	}
}
