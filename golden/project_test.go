package golden

import (
	"fmt"

	"github.com/rogpeppe/go-internal/testscript"
)

// drifts [FLAG...] runs a project's CI check, which must find something rather than meet trouble.
func init() {
	scriptCommands["drifts"] = func(ts *testscript.TestScript, _ bool, flags []string) {
		if err := ts.Exec("playbook", append([]string{"diff", "--project", "--exit-code"}, flags...)...); fmt.Sprint(err) != "exit status 1" {
			ts.Fatalf("got %v, not exit status 1", err)
		}
	}
}
