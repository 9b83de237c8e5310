package harness

import (
	"path/filepath"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
	"playbook/internal/git"
)

// This file decides where private things may go. Package content knows what is private: whatever comes from an
// overlay, and the files that git ignores in the rules repo. None of it may land where git would pick it up.

// Add makes a claim, unless it is private and its file is exposed. It reports whether it did.
func (s *Setup) Add(c claim.Claim) bool {
	if !s.Admits(c.Label, c.Path, c.Private) {
		return false
	}
	c.Owner = s.Identity.Name
	// A file keeps the mode that it was made with, and may come to hold an overlay's text or a harness's tokens.
	c.Confidential = !s.Shared()
	s.Claims = append(s.Claims, c)
	return true
}

// AddSetting is Add for a claim that holds the setting at a key of playbook.toml.
func (s *Setup) AddSetting(c claim.Claim, key ...string) bool {
	c.Private = s.Playbook.IsPrivateSetting(key...)
	return s.Add(c)
}

// Admits reports whether something may go into the file at path, and tells the user if not.
func (s *Setup) Admits(what, path string, private bool) bool {
	if private && s.Exposed(path) {
		s.Skip(what, "it comes from an overlay, and git would pick up %s", s.Show(path))
		return false
	}
	return true
}

// MayHold reports whether the setting at a key may go into the file at path. It tells the user nothing.
func (s *Setup) MayHold(path string, key ...string) bool {
	return !s.Playbook.IsPrivateSetting(key...) || !s.Exposed(path)
}

// OthersSee reports whether other people may get what is written at path.
func (s *Setup) OthersSee(path string) bool { return s.Shared() || s.Exposed(path) }

// Exposed reports whether git tracks the file that path leads to, or would pick it up.
// Where git cannot answer, the answer is yes.
func (s *Setup) Exposed(path string) bool {
	if exposed, known := s.exposed[path]; known {
		return exposed
	}
	resolved := s.paths.Real(path)
	if s.SetsAside(path) { // A file takes the link's place.
		resolved = fsutil.InRealFolder(path)
	}
	if s.exposed == nil {
		s.exposed = map[string]bool{}
	}
	s.exposed[path] = workingTreeSees(resolved) || bareDotfilesTrack(s.Machine.Home, resolved)
	return s.exposed[path]
}

func workingTreeSees(path string) bool {
	repo, inside := git.Find(filepath.Dir(path))
	if !inside {
		return false
	}
	_, err := git.Run(repo.Root, "check-ignore", "-q", "--", path)
	return err != nil
}

// bareDotfilesTrack asks the repos that have the home folder as their working tree, and leave no .git there.
func bareDotfilesTrack(home, path string) bool {
	names := []string{".dotfiles", ".dotfiles.git", "dotfiles", ".cfg", ".dot", ".myconf", ".local/share/yadm/repo.git"}
	return slices.ContainsFunc(names, func(name string) bool {
		gitDir := filepath.Join(home, name)
		if !fsutil.Exists(filepath.Join(gitDir, "index")) || !fsutil.Exists(filepath.Join(gitDir, "HEAD")) {
			return false
		}
		tree := fsutil.Real(home)
		if !fsutil.Contains(tree, path) {
			return false
		}
		tracked, err := git.Run(tree, "--git-dir", gitDir, "--work-tree", tree,
			"--literal-pathspecs", "ls-files", "--", path)
		return tracked != "" || err != nil
	})
}
