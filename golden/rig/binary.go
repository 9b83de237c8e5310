// Package rig builds playbook for tests and runs it, and the real harnesses, away from the real home.
package rig

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

var binDir string

// Main builds the binary, runs a package's tests and exits.
func Main(m *testing.M) { buildRunAndExit(m.Run) }

func buildRunAndExit(run func() int) {
	status, err := buildAndRun(run)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

func buildAndRun(run func() int) (int, error) {
	var err error
	binDir, err = os.MkdirTemp("", "playbook-bin")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(binDir)
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", Binary(), "playbook/cmd/playbook")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("building playbook: %w\n%s", err, output)
	}
	return run(), nil
}

// dependOnSources looks at the product's files during a test, which is how go test knows when its cached result is stale.
var dependOnSources = sync.OnceFunc(func() {
	_, self, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(self), "..", "..")
	for _, dir := range []string{"go.mod", "starter.go", "adapters", "cmd", "hooks", "internal", "playbook", "profiles"} {
		_ = filepath.Walk(filepath.Join(root, dir), func(string, fs.FileInfo, error) error { return nil })
	}
})

// Binary is the path of the built playbook.
func Binary() string { return filepath.Join(binDir, "playbook") }

// Environ is a whole environment for a scratch home: playbook and the system's tools are on the PATH, and no harness.
func Environ(home string) []string {
	dependOnSources()
	return []string{
		"HOME=" + home,
		"PATH=" + binDir + ":/usr/bin:/bin",
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
}
