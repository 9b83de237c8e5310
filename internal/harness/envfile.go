package harness

import (
	"path/filepath"

	"playbook/hooks"
	"playbook/internal/content"
	"playbook/internal/fault"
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

// CheckEnvFile reports the switches in a file, and whether the guards obey them.
func (in *Inspection) CheckEnvFile(file EnvFile) {
	variables := file.Variables()
	for _, name := range content.Names(variables) {
		if !content.IsSwitch(name) && !hooks.IsSwitch(name) {
			continue
		}
		if !file.IsShared() {
			in.CheckSwitches(Warning, file.Path, map[string]string{name: variables[name]})
			continue
		}
		failure := fault.New("sets %s, which the guards ignore in a file that the project shares", name).
			In(file.Path).Try("Remove the variable. For yourself, use `playbook guard off`.")
		in.Report(Warning, "setting-ignored", failure)
	}
}
