// Package overview drives the page of `playbook show --html` in Chromium.
package overview

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"playbook/golden/rig"
)

func TestMain(m *testing.M) { rig.MainIsolated(m) }

const markup = `</script><img src=x onerror=window.ran=1><script>window.ran=1</script>{{script}}`

// TestPageInChromium also takes screenshots, light and dark, under `go test -artifacts`.
func TestPageInChromium(t *testing.T) {
	rig.RequireIsolation(t)
	s := rig.NewSandbox(t)
	s.Write("large/AGENTS.md", "# "+markup+"\n\n[link](javascript:window.ran=1)\n")
	s.Write("large/profiles/lean.toml", `disable = ["skill:skill-0001"]`)
	s.Write("large/skills/<b>&\"name/SKILL.md", "---\ndescription: '"+markup+"'\n---\n| "+markup+" |\n\n- `"+markup+"`\n")
	for i := range 4999 {
		s.Write(fmt.Sprintf("large/skills/skill-%04d/SKILL.md", i), fmt.Sprintf("---\ndescription: Does task %d\n---\nThe word is w%dw.\n", i, i))
	}
	s.Write("starter.html", s.Playbook("show", "work", "--html"))
	s.Write("large.html", s.Playbook("show", "--html", "--from", "large"))
	script, err := filepath.Abs("testdata/drive.cjs")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(script); err != nil { // This also tells the test cache of it.
		t.Fatal(err)
	}
	s.Env = append(s.Env, "NODE_PATH="+rig.NodeModules(t))
	shots := ""
	if flag.Lookup("test.artifacts").Value.String() == "true" {
		shots = t.ArtifactDir()
	}
	s.Exec(rig.Tool(t, "node"), script, rig.Tool(t, "chromium"), shots, markup)
}
