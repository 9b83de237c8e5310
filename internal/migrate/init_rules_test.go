package migrate

import (
	"os"
	"path/filepath"
	"testing"

	"playbook/internal/harness"
	"playbook/internal/machine"
)

func TestRebaseImports(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"rules.md", "joined.md", "style.md", "my notes.md"} {
		if err := os.WriteFile(filepath.Join(home, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	joined := []harness.UserItem{{Path: filepath.Join(home, "joined.md")}}
	for line, want := range map[string]string{
		"@style.md":                     "@~/style.md",
		`@my\ notes.md`:                 `@~/my\ notes.md`,
		"See @style.md, and @style.md.": "See @~/style.md, and @~/style.md.",
		"@joined.md":                    "",
		"See @joined.md.":               "See `@joined.md`.",
		"@missing.md":                   "`@missing.md`",
		"Ask @someone, or @!":           "Ask @someone, or @!",
		"Write `a @style.md` there":     "Write `a @style.md` there",
	} {
		got := rebaseImports(machine.Machine{Home: home}, filepath.Join(home, "rules.md"), joined, line)
		if got != want {
			t.Errorf("%q became %q, want %q", line, got, want)
		}
	}
}
