package playbook

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestStarterHoldsEveryFileButOverlays(t *testing.T) {
	var want []string
	for _, dir := range []string{"playbook", "profiles"} {
		err := fs.WalkDir(os.DirFS("."), dir, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.Contains(entry.Name(), ".local.") {
				want = append(want, strings.TrimPrefix(name, "playbook/"))
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := fstest.TestFS(Starter(), want...); err != nil {
		t.Fatal(err)
	}
}

func TestNoEmbedPatternCanMatchAnOverlay(t *testing.T) {
	source, err := os.ReadFile("starter.go")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(source)) {
		patterns, ok := strings.CutPrefix(line, "//go:embed ")
		if !ok {
			continue
		}
		for pattern := range strings.FieldsSeq(patterns) {
			for _, overlay := range []string{"work.local.md", "work.local.toml"} {
				if matched, _ := path.Match(path.Base(pattern), overlay); matched {
					t.Errorf("%s would embed %s", pattern, overlay)
				}
			}
			matches, _ := filepath.Glob(strings.TrimPrefix(pattern, "all:"))
			for _, match := range matches {
				if info, err := os.Stat(match); err != nil || info.IsDir() {
					t.Errorf("%s would embed whatever lies in %s", pattern, match)
				}
			}
		}
	}
}
