package rig

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func toolsDir(parts ...string) string {
	root := cmp.Or(os.Getenv("PLAYBOOK_TOOLS"), "/var/tmp/playbook-tools")
	return filepath.Join(root, filepath.Join(parts...))
}

// Unavailable skips a test that this machine cannot run, or fails it under PLAYBOOK_REQUIRE_TOOLS=1.
func Unavailable(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("PLAYBOOK_REQUIRE_TOOLS") == "1" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Tool is FindTool for a test, which is Unavailable without the program.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := FindTool(name)
	if err != nil {
		Unavailable(t, "%v", err)
	}
	return path
}

// FindTool is the path of a program that .ci/tools installed, or else of one on the PATH.
func FindTool(name string) (string, error) {
	candidates := []string{
		toolsDir("conda", "bin", name),
		toolsDir("nodejs", "bin", name),
		toolsDir("node", "node_modules", ".bin", name),
		name,
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not installed: run .ci/tools", name)
}

// NodeModules is the node_modules folder that .ci/tools installed. Without it the test is Unavailable.
func NodeModules(t testing.TB) string {
	t.Helper()
	if _, err := os.Stat(toolsDir("node", "installed")); err != nil {
		Unavailable(t, "the npm packages are not installed: run .ci/tools")
	}
	return toolsDir("node", "node_modules")
}

// NodePath is a value for PATH with node, playbook and the system's tools. Programs from npm need it.
func NodePath(t testing.TB) string {
	t.Helper()
	return strings.Join([]string{filepath.Dir(Tool(t, "node")), binDir, "/usr/bin", "/bin"}, string(os.PathListSeparator))
}
