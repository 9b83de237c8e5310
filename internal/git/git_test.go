package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"playbook/internal/fsutil"
)

func scratch(t *testing.T) string {
	if _, found := FindClient(os.Getenv); !found {
		t.Skip("git is not on the PATH")
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return fsutil.Real(t.TempDir())
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestInitInsideAGitHook(t *testing.T) {
	dir := scratch(t)
	t.Setenv("GIT_DIR", filepath.Join(t.TempDir(), "other"))
	if err := Init(dir); err != nil {
		t.Fatal(err)
	}
	if _, found := At(dir); !found {
		t.Error("the repository was made elsewhere")
	}
}

func TestInitSaysWhatGitPrinted(t *testing.T) {
	file := filepath.Join(scratch(t), "occupied")
	write(t, file, "")
	if err := Init(file); err == nil || !strings.Contains(err.Error(), "occupied") {
		t.Errorf("got %v", err)
	}
}

func TestIgnoredFiles(t *testing.T) {
	dir := scratch(t)
	if err := Init(dir); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, ".gitignore"), "*.local.md\nbuild/\n")
	for _, name := range []string{"build/out", "rules/shared.md", "rules/my own.local.md"} {
		write(t, filepath.Join(dir, name), "")
	}
	for folder, want := range map[string][]string{
		"":      {"build/", "rules/my own.local.md"},
		"rules": {"my own.local.md"},
		"build": nil,
	} {
		got, err := IgnoredFiles(filepath.Join(dir, folder))
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("in %q: got %q, %v; want %q", folder, got, err, want)
		}
	}

	write(t, filepath.Join(dir, ".git", "config"), "[broken")
	for _, folder := range []string{"", "rules"} {
		if _, err := IgnoredFiles(filepath.Join(dir, folder)); err == nil {
			t.Errorf("in %q, a failure of git reads as an answer", folder)
		}
	}
}
