package harness

import (
	"path/filepath"

	"playbook/internal/fsutil"
	"playbook/internal/git"
)

// EnvFile is a file that gives hooks variables.
type EnvFile struct {
	Path      string
	Owner     EnvOwner
	Variables func() map[string]string // reads the file on first use
}

// EnvOwner says whose word an EnvFile is.
type EnvOwner int

// The owners.
const (
	ProjectOwns       EnvOwner = iota
	UserOwns                   // even where git tracks it, as among dotfiles
	UserOwnsUntracked          // but a project can commit it
)

// IsShared reports whether the file comes with the project. If git cannot tell, it is taken to.
func (f EnvFile) IsShared() bool {
	if f.Owner != UserOwnsUntracked {
		return f.Owner == ProjectOwns
	}
	dir, name := filepath.Split(fsutil.Real(f.Path))
	if _, inRepo := git.Find(dir); !inRepo {
		return false
	}
	tracked, err := git.Run(dir, "ls-files", "--", ":(icase,literal)"+name)
	return err != nil || tracked != ""
}
