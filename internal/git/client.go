package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Client is git as the user has set it up, with their credential helpers, insteadOf rules and SSH settings.
// It is for playbook's own repositories only, whose configuration can be trusted.
type Client struct {
	program string
	env     []string
}

// FindClient looks for git on the PATH. getenv supplies that, and the values of git's environment.
func FindClient(getenv func(string) string) (Client, bool) {
	for _, dir := range filepath.SplitList(getenv("PATH")) {
		program, err := exec.LookPath(filepath.Join(dir, "git"))
		if err == nil && filepath.IsAbs(program) {
			return Client{program, clientEnvironment(getenv)}, true
		}
	}
	return Client{}, false
}

func clientEnvironment(getenv func(string) string) (env []string) {
	for _, entry := range append(environmentWithout(choosesRepository), "HOME", "PATH") {
		name, _, _ := strings.Cut(entry, "=")
		if value := getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return append(env, "LC_ALL=C") // callers read its messages
}

// choosesRepository reports whether a variable would point git at another repository, as inside a git hook.
func choosesRepository(name string) bool {
	switch name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE",
		"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE":
		return true
	}
	return false
}

// Command is one run of a Client, in a bare repository.
type Command struct {
	GitDir string
	Args   []string
	Env    []string // added to the user's
	Stderr io.Writer
	// Detached takes the terminal from git, so that ssh cannot prompt. Git then does not hear Ctrl-C.
	Detached bool
}

// Run waits for the command, and kills it if ctx ends first.
func (c Client) Run(ctx context.Context, command Command) error {
	cmd := exec.CommandContext(ctx, c.program, append([]string{"--git-dir", command.GitDir}, command.Args...)...)
	cmd.Dir = command.GitDir
	cmd.Env = slices.Concat(c.env, command.Env)
	cmd.Stderr = command.Stderr
	if command.Detached {
		detach(cmd)
	}
	// An SSH master or a credential daemon may outlive git and hold its pipe open.
	cmd.WaitDelay = 100 * time.Millisecond
	if err := cmd.Run(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}

// Init makes dir a repository, with the user's templates and default branch. An error holds what git printed.
func Init(dir string) error {
	cmd := exec.Command("git", "init", "--quiet", dir)
	cmd.Env = environmentWithout(choosesRepository)
	output, err := cmd.CombinedOutput()
	if err != nil {
		return errors.New(strings.TrimSpace(fmt.Sprintf("%v %s", err, output)))
	}
	return nil
}
