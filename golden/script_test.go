// Package golden tests the built binary: testscript scenarios, the laws and the real harnesses.
package golden

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"playbook/golden/rig"
)

// scriptCommands holds the custom commands that this package's files add.
var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){}

func TestMain(m *testing.M) { rig.Main(m) }

// TestScripts runs every folder of testdata/scripts. Each script starts in $WORK with an empty $HOME at $WORK/home.
func TestScripts(t *testing.T) {
	topics, err := filepath.Glob("testdata/scripts/*")
	if err != nil {
		t.Fatal(err)
	}
	for _, topic := range topics {
		t.Run(filepath.Base(topic), func(t *testing.T) {
			testscript.Run(t, testscript.Params{Dir: topic, Setup: setUpScript, Cmds: scriptCommands, RequireExplicitExec: true})
		})
	}
}

func setUpScript(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	env.Vars = append(env.Vars, rig.Environ(home)...)
	return os.MkdirAll(home, 0o755)
}
