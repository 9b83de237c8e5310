// Package git finds repositories, and is the one place that starts git. It does so in two ways:
//
//   - Run and Stream ask questions in any repository. They change nothing, and do not trust its configuration.
//   - Client and Init work on playbook's behalf, with the user's configuration and credentials.
package git

import (
	"os"
	"path/filepath"
	"strings"

	"playbook/internal/fsutil"
)

// Repo is a git working tree.
type Repo struct {
	Root      string // the top of the working tree
	GitDir    string // this working tree's own metadata
	CommonDir string // the metadata that all worktrees share
}

// Find returns the working tree that holds the absolute path dir, which need not exist. It does not start git.
func Find(dir string) (Repo, bool) {
	if !filepath.IsAbs(dir) {
		return Repo{}, false
	}
	for dir = filepath.Clean(dir); ; dir = filepath.Dir(dir) {
		if found, ok := At(dir); ok {
			return found, true
		}
		if dir == filepath.Dir(dir) {
			return Repo{}, false
		}
	}
}

// At returns the working tree whose top is root.
func At(root string) (Repo, bool) {
	gitDir := filepath.Join(root, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return Repo{}, false
	}
	if info.IsDir() {
		_, err := os.Lstat(filepath.Join(gitDir, "HEAD"))
		return Repo{Root: root, GitDir: gitDir, CommonDir: gitDir}, err == nil
	}
	target, ok := strings.CutPrefix(readLine(gitDir), "gitdir: ")
	if !ok {
		return Repo{}, false
	}
	found := Repo{Root: root, GitDir: absolute(root, target)}
	found.CommonDir = absolute(found.GitDir, readLine(filepath.Join(found.GitDir, "commondir")))
	return found, true
}

// Main returns the top of the main checkout, which differs from Root in a linked worktree.
func (r Repo) Main() string {
	if r.CommonDir != r.GitDir && filepath.Base(r.CommonDir) == ".git" {
		return filepath.Dir(r.CommonDir)
	}
	return r.Root
}

// readLine reads one of git's one-line files, or returns "".
func readLine(path string) string { return strings.TrimSpace(fsutil.ReadStart(path)) }

func absolute(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
