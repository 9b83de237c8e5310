package golden

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	// transcripts HARNESS DIR puts a harness's captured transcripts into its folder.
	scriptCommands["transcripts"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(filepath.Join("testdata", "transcripts", args[0]))))
	}
}
