package harness

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/git"
	"playbook/internal/machine"
	"playbook/internal/receipt"
)

// ProjectFolder is the committed folder of a project install.
const ProjectFolder = ".playbook"

// ScopeKind says whom an install is for.
type ScopeKind int

// The scopes.
const (
	UserScope    ScopeKind = iota // one person, in every folder
	ProjectScope                  // everybody who clones a project
	PluginScope                   // everybody who installs an exported plugin
)

// Scope is whom an install is for. It decides the paths, whether files are linked or copied, and what may be written
// where.
type Scope struct {
	Kind    ScopeKind
	Machine machine.Machine
	// Top is the home folder, the top of the project, or the plugin's folder.
	Top string
}

// ForUser is the scope of the user's own install.
func ForUser(m machine.Machine) Scope { return Scope{Kind: UserScope, Machine: m, Top: m.Home} }

// ForProject is the scope of the project whose top folder is top.
func ForProject(m machine.Machine, top string) Scope {
	return Scope{Kind: ProjectScope, Machine: m, Top: top}
}

// ForPlugin is the scope of the plugin in dir.
func ForPlugin(m machine.Machine, dir string) Scope {
	return Scope{Kind: PluginScope, Machine: m, Top: dir}
}

// FindProject returns the scope of the git working tree that holds dir.
func FindProject(m machine.Machine, dir string) (Scope, error) {
	found, inside := git.Find(fsutil.Real(dir))
	if !inside {
		return Scope{}, fault.New("is not in a git repository").In(dir).
			Try("Run --project from inside the project, or `git init` it first.")
	}
	return ForProject(m, found.Root), nil
}

// Shared reports whether other people get the files that are written. Those files hold nothing private, lead nowhere
// on this machine, and come out the same whoever writes them.
func (s Scope) Shared() bool { return s.Kind != UserScope }

// Links reports whether the rules repo's files are linked, and not copied.
func (s Scope) Links() bool { return s.Kind == UserScope }

// Takes reports whether a part can be installed in the scope.
func (s Scope) Takes(part claim.Part) bool { return part != claim.Instincts || s.Kind != ProjectScope }

// FileMode is the mode of playbook's own generated files.
func (s Scope) FileMode() fs.FileMode {
	if s.Shared() {
		return 0o666
	}
	return 0o600
}

// Own is the folder of the backups, the sources and the user's saved versions. A project has it in its git folder.
func (s Scope) Own() machine.Folder {
	if s.Kind != ProjectScope {
		return s.Machine.Own
	}
	found, _ := git.At(s.Top)
	return machine.Folder(filepath.Join(found.GitDir, "playbook"))
}

// Generated is the folder of the receipt, the policy and the composed rules.
func (s Scope) Generated() machine.Folder {
	if s.Shared() {
		return machine.Folder(filepath.Join(s.Top, ProjectFolder))
	}
	return s.Machine.Own
}

// RulesFile is the composed rules.
func (s Scope) RulesFile() string { return s.Generated().Rules() }

// Repo is the stable path of the rules repo. In a shared scope it holds only what hooks and servers name.
func (s Scope) Repo() string {
	if s.Shared() {
		return filepath.Join(string(s.Generated()), "repo")
	}
	return s.Machine.Own.Current()
}

// Store is where the scope's receipt is kept.
func (s Scope) Store() receipt.Store {
	store := receipt.Store{File: s.Generated().Receipt(), Journal: s.Own().Journal(), Base: s.Top}
	switch s.Kind {
	case ProjectScope:
		found, _ := git.At(s.Top)
		store.Committed = true
		store.Main = fsutil.Real(found.Main())
		store.Home = fsutil.Real(s.Machine.Home)
	case PluginScope:
		store.File = filepath.Join(s.Top, ".playbook-export.json")
		store.Journal = filepath.Join(s.Top, ".playbook-journal.json")
	}
	return store
}

// Block has the markers of this install's text in a rules file. A user's second install has markers of its own, since
// it may share a file with the first.
func (s Scope) Block() edit.Block {
	own := string(s.Machine.Own)
	if s.Shared() || own == s.Machine.UsualOwn() {
		return edit.Block{}
	}
	return edit.Block{ID: fsutil.Hash([]byte(s.Machine.Tilde(own)))[:8]}
}

// Refusal returns a function that says why nothing of a harness may be written at a resolved path, or returns "".
// checkouts are the folders of the rules repos in use.
func (s Scope) Refusal(checkouts ...string) func(path string) string {
	if s.Kind == PluginScope {
		return s.leavesPlugin
	}
	const separator = string(filepath.Separator)
	own := fsutil.Real(string(s.Own()))
	var repos []string
	for _, dir := range checkouts {
		repos = append(repos, fsutil.Real(dir))
	}
	return func(path string) string {
		holdsPath := func(dir string) bool { return fsutil.Contains(dir, path) }
		switch {
		case s.Kind == ProjectScope && !s.inWorkingTree(path):
			return "leads out of the project"
		case holdsPath(own):
			return "leads into playbook's own folder"
		case slices.ContainsFunc(repos, holdsPath):
			return "leads into the rules repo, which playbook never changes"
		case strings.Contains(path, separator+".generated"+separator):
			return "leads into another installer's .generated folder"
		}
		return ""
	}
}

func (s Scope) leavesPlugin(path string) string {
	if path == s.Top || !s.inWorkingTree(path) {
		return "leads out of the plugin"
	}
	return ""
}

// inWorkingTree reports whether a path is under Top, and in no .git folder there.
func (s Scope) inWorkingTree(path string) bool {
	rest, inside := fsutil.Within(s.Top, path)
	steps := strings.Split(strings.ToLower(rest), string(filepath.Separator))
	return inside && !slices.Contains(steps, ".git")
}

// Show spells a path as people read it, and as it can be written into a file that other machines share.
func (s Scope) Show(path string) string {
	rest, err := filepath.Rel(s.Top, path)
	if s.Shared() && err == nil && filepath.IsLocal(rest) {
		return filepath.ToSlash(rest)
	}
	return s.Machine.Tilde(path)
}

// Flag is what a command line needs to work on this scope, with a space before it, or "".
func (s Scope) Flag() string {
	if s.Kind == ProjectScope {
		return " --project"
	}
	return ""
}

// Command spells a playbook command for this scope, as a hint quotes it.
func (s Scope) Command(words string) string { return "`playbook " + words + s.Flag() + "`" }

// Location is where one harness is set up in a scope.
type Location struct {
	Scope
	Dir      string // the harness's user-level folder
	Explicit bool   // its variable named that folder
}

// In is the same harness in another scope.
func (l Location) In(scope Scope) Location {
	l.Scope = scope
	return l
}
