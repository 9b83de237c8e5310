package harness

import (
	"path/filepath"

	"playbook/internal/fsutil"
	"playbook/internal/git"
)

// Exposed reports whether git tracks the file that path leads to, or would pick it up.
func (s *Setup) Exposed(path string) bool {
	exposed, known := s.exposed[path]
	if !known {
		if s.Evicts(path) { // A file takes the link's place.
			exposed = exposedAt(s.Machine.Home, filepath.Join(s.paths.Real(filepath.Dir(path)), filepath.Base(path)))
		} else {
			exposed = exposedAt(s.Machine.Home, s.paths.Real(path))
		}
		if s.exposed == nil {
			s.exposed = map[string]bool{}
		}
		s.exposed[path] = exposed
	}
	return exposed
}

// exposedAt takes a resolved path. Where git cannot answer, the answer is yes.
func exposedAt(home, path string) bool {
	if found, inside := git.Find(filepath.Dir(path)); inside {
		if _, err := git.Run(found.Root, "check-ignore", "-q", "--", path); err != nil {
			return true
		}
	}
	// A bare dotfiles repo has the home folder as its working tree, and leaves no .git there.
	for _, name := range []string{".dotfiles", ".dotfiles.git", "dotfiles", ".cfg", ".dot", ".myconf", ".local/share/yadm/repo.git"} {
		if gitDir := filepath.Join(home, name); fsutil.Exists(filepath.Join(gitDir, "index")) && fsutil.Exists(filepath.Join(gitDir, "HEAD")) {
			tree := fsutil.Real(home)
			if _, inHome := fsutil.Within(tree, path); !inHome {
				continue
			}
			tracked, err := git.Run(tree, "--git-dir", gitDir, "--work-tree", tree,
				"--literal-pathspecs", "ls-files", "--", path)
			if tracked != "" || err != nil {
				return true
			}
		}
	}
	return false
}
