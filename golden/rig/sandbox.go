package rig

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// commandLimit is generous, since several harnesses may share two cores.
const commandLimit = 3 * time.Minute

// Sandbox is a scratch home and a throwaway git repo beside it, with a cleared environment.
type Sandbox struct {
	Root    string   // holds the other folders, and whatever else the test needs
	Home    string   // may be changed before the first command
	Project string   // where commands run
	Env     []string // added to the environment of every command
	t       testing.TB
}

// NewSandbox makes a sandbox that is removed when the test ends.
func NewSandbox(t testing.TB) *Sandbox {
	t.Helper()
	root, err := os.MkdirTemp("", "rig") // t.TempDir would put the test's name into paths, and so into requests
	if err != nil {
		t.Fatal(err)
	}
	s := &Sandbox{Root: root, Home: filepath.Join(root, "home"), t: t}
	t.Cleanup(func() { s.check(RemoveReadOnly(root)) })
	for _, folder := range []string{s.Home, filepath.Join(root, "tmp")} {
		s.check(os.Mkdir(folder, 0o755))
	}
	s.NewProject()
	return s
}

// NewProject moves on to a new, empty git repo on the branch "topic".
func (s *Sandbox) NewProject() {
	s.t.Helper()
	var err error
	s.Project, err = os.MkdirTemp(s.Root, "project")
	s.check(err)
	s.Exec("git", "init", "--quiet", "--initial-branch=topic")
}

// RemoveReadOnly removes a tree that may hold playbook's read-only snapshots.
func RemoveReadOnly(root string) error {
	return errors.Join(exec.Command("chmod", "-R", "u+w", root).Run(), os.RemoveAll(root))
}

// Path resolves "~/name" in the home, and any other relative name in the project.
func (s *Sandbox) Path(name string) string {
	switch {
	case filepath.IsAbs(name):
		return name
	case strings.HasPrefix(name, "~/"):
		return filepath.Join(s.Home, name[2:])
	}
	return filepath.Join(s.Project, name)
}

// Write makes a file and its folders. A text that starts with "#!" is executable.
func (s *Sandbox) Write(name, text string) {
	s.t.Helper()
	mode := fs.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	s.check(os.MkdirAll(filepath.Dir(s.Path(name)), 0o755))
	s.check(os.WriteFile(s.Path(name), []byte(text), mode))
}

// Read is a file's text, or "" where there is no such file.
func (s *Sandbox) Read(name string) string {
	s.t.Helper()
	text, err := os.ReadFile(s.Path(name))
	if !errors.Is(err, fs.ErrNotExist) {
		s.check(err)
	}
	return string(text)
}

// Command prepares a program to run in the project.
func (s *Sandbox) Command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.t.Context(), commandLimit)
	s.t.Cleanup(cancel)
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = s.Project
	command.WaitDelay = time.Second
	command.Env = append(append(Environ(s.Home), "TMPDIR="+filepath.Join(s.Root, "tmp")), s.Env...)
	return command
}

// Exec runs a program that must succeed, and returns all that it printed.
func (s *Sandbox) Exec(program string, args ...string) string {
	s.t.Helper()
	output, err := s.Command(program, args...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return string(output)
}

// Playbook is Exec for the built playbook.
func (s *Sandbox) Playbook(args ...string) string {
	s.t.Helper()
	return s.Exec(Binary(), args...)
}

func (s *Sandbox) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
