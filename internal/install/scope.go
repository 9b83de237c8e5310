package install

import (
	"path/filepath"
	"strings"

	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/git"
	"playbook/internal/harness"
	"playbook/internal/machine"
	"playbook/internal/receipt"
)

// Scope is where one install keeps its records.
type Scope struct {
	// Own holds the backups, the sources and what is kept. A project has it inside its git folder.
	Own machine.Folder
	// Generated holds the receipt, the policy and the composed rules. In user scope it is Own.
	Generated machine.Folder
	Store     receipt.Store
	Block     edit.Block
}

// FindProject returns the top of the git working tree that holds dir.
func FindProject(dir string) (string, error) {
	found, inside := git.Find(fsutil.Real(dir))
	if !inside {
		return "", fault.New("is not in a git repository").In(dir).Try("Run --project from inside the project, or `git init` it first.")
	}
	return found.Root, nil
}

// Scope lays out the user's install, or the project's.
func (p *Pipeline) Scope() Scope {
	scope, base := Scope{Own: p.Machine.Own, Generated: p.Machine.Own}, p.Machine.Home
	var main, home string
	if p.Project != "" {
		found, _ := git.At(p.Project)
		main, home = fsutil.Real(found.Main()), fsutil.Real(p.Machine.Home)
		scope.Own = machine.Folder(filepath.Join(found.GitDir, "playbook"))
		scope.Generated, base = machine.Folder(filepath.Join(p.Project, harness.ProjectFolder)), p.Project
	} else if own := string(scope.Own); own != p.Machine.UsualOwn() {
		// A second install may share a file with the first.
		scope.Block.ID = fsutil.Hash([]byte(p.Machine.Tilde(own)))[:8]
	}
	scope.Store = receipt.Store{File: scope.Generated.Receipt(), Journal: scope.Own.Journal(), Base: base, Committed: p.Project != "", Main: main, Home: home}
	return scope
}

// fence says where nothing of a harness may be written.
func (p *Pipeline) fence(scope Scope, sourceDirs ...string) func(string) string {
	reasons := [][2]string{{fsutil.Real(string(scope.Own)), "leads into playbook's own folder"}}
	for _, dir := range sourceDirs {
		if dir != "" {
			reasons = append(reasons, [2]string{fsutil.Real(dir), "leads into the rules repo, which playbook never changes"})
		}
	}
	const separator = string(filepath.Separator)
	return func(path string) string {
		if rest, inside := fsutil.Within(p.Project, path); p.Project != "" && (!inside || strings.Contains(separator+strings.ToLower(rest)+separator, separator+".git"+separator)) {
			return "leads out of the project"
		}
		for _, reason := range reasons {
			if _, inside := fsutil.Within(reason[0], path); inside {
				return reason[1]
			}
		}
		if strings.Contains(path, separator+".generated"+separator) {
			return "leads into another installer's .generated folder"
		}
		return ""
	}
}
