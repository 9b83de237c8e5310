package golden

import (
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// doctor STATUS [FLAG...] runs doctor, which must exit with that status, give each finding a fix and leave the home as it was.
func init() {
	scriptCommands["doctor"] = func(ts *testscript.TestScript, _ bool, args []string) {
		before := listHome(ts, true)
		status := "0"
		if err := ts.Exec("playbook", append([]string{"doctor"}, args[1:]...)...); err != nil {
			status = strings.TrimPrefix(fmt.Sprint(err), "exit status ")
		}
		if status != args[0] || strings.Contains(ts.ReadFile("stdout"), "fix: \n") {
			ts.Fatalf("exit status %s, or a finding with no fix", status)
		}
		sameListing(ts, before, listHome(ts, true))
	}
}
