package code

import (
	"os"
	"path/filepath"
	"testing"

	"playbook/hooks"
)

func TestMatches(t *testing.T) {
	for _, c := range []struct {
		glob, path string
		want       bool
	}{
		{"*.sh", "a/b/c.sh", true},
		{"/*.sh", "a/c.sh", false},
		{"docs/**/*.md", "docs/a.md", true},
		{"docs/**/*.md", "src/docs/a.md", false},
		{"./src/*.go", "src/a.go", true},
		{"legacy/", "src/legacy/a.py", true},
		{"legacy", "legacy.py", false},
		{"[", "a", false},
		{"", "a", false},
	} {
		if got := Matches([]string{c.glob}, c.path); got != c.want {
			t.Errorf("%q on %q: %v", c.glob, c.path, got)
		}
	}
}

func TestTextsUndoHunksInAFileSavedOnWindows(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.py")
	if err := os.WriteFile(path, []byte("\uFEFFa\r\nnew\r\nb\r\nend"), 0o600); err != nil {
		t.Fatal(err)
	}
	edit := hooks.FileEdit{Path: path, Hunks: []hooks.Hunk{{Old: "a\nold\n", New: "a\nnew\n"}, {New: "end\n"}}}
	call := &hooks.Call{Event: hooks.Event{Moment: hooks.AfterTool, Action: hooks.Edit, Dir: dir, Edits: []hooks.FileEdit{edit}}}
	if before, after, _ := Changes(call)[0].Texts(nil); before != "a\nold\nb\n" || after != "a\nnew\nb\nend" {
		t.Errorf("before %q, after %q", before, after)
	}
}

func TestReadDecodesUTF16(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.ps1")
	if err := os.WriteFile(path, []byte("\xff\xfea\x00\r\x00\n\x00"), 0o600); err != nil {
		t.Fatal(err)
	}
	if text, ok := Read(path); text != "a\n" || !ok {
		t.Errorf("got %q, %v", text, ok)
	}
}
