package content

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/git"
)

// privacy knows which files of a source are private. It asks git on first use, and fails closed.
type privacy struct {
	dir      string
	checkout bool
	// ignored has what git ignores, by the folder that it was asked in: the source's top, or a repository inside it.
	ignored map[string]map[string]bool
	failure error
}

// Ignored reports whether a path in the repo is private: an overlay, litter, or something that git ignores.
// If git cannot answer, every path is, and CheckShared says why.
func (p *Playbook) Ignored(inRepo string) bool { return p.privacy.hides(inRepo) }

// KnownPrivate is Ignored for a choice that gives nothing to others, where a failure of git need not hide everything.
func (p *Playbook) KnownPrivate(inRepo string) bool {
	return p.Ignored(inRepo) && p.privacy.failure == nil
}

// IgnoredLayer names a file of the shared rules or settings that is private, or returns "". It fails if git does.
func (p *Playbook) IgnoredLayer() (string, error) {
	root := fsutil.Real(p.Dir)
	profile := "profiles/" + p.Profile
	for _, file := range []string{"AGENTS.md", "playbook.toml", profile + ".md", profile + ".toml"} {
		path := filepath.Join(p.Dir, file)
		target, _ := fsutil.Within(root, fsutil.Real(path))
		private := p.Ignored(filepath.FromSlash(file)) || p.Ignored(target) || IsOverlay(fsutil.Real(path))
		if private && p.privacy.failure == nil && fsutil.Exists(path) {
			return file, nil
		}
	}
	return "", p.privacy.failure
}

// CheckShared fails unless the rules and settings are known to be fit for others to see.
func (p *Playbook) CheckShared() error {
	file, err := p.IgnoredLayer()
	if file == "" {
		return err
	}
	return fault.New("is private: git ignores it, or it leads to an overlay").In(filepath.Join(p.Dir, file)).
		Try("Choose a profile that is shared, or move this text to an overlay.")
}

func (v *privacy) hides(inRepo string) bool {
	if inRepo == "" || inRepo == "." {
		return false
	}
	ignored := v.ignoredIn("")
	path := ""
	for name := range strings.SplitSeq(filepath.Clean(inRepo), string(filepath.Separator)) {
		// A repository inside this one has ignore rules of its own.
		if path != "" && v.checkout && fsutil.Exists(filepath.Join(v.dir, path, ".git")) {
			ignored = v.ignoredIn(path)
		}
		path = filepath.Join(path, name)
		if ignored[path] || name == ".git" || IsOverlay(name) || fsutil.IsLitter(name) {
			return true
		}
	}
	return v.failure != nil
}

func (v *privacy) ignoredIn(folder string) map[string]bool {
	if !v.checkout || v.ignored[folder] != nil {
		return v.ignored[folder]
	}
	if v.ignored == nil {
		v.ignored = map[string]map[string]bool{}
	}
	v.ignored[folder] = map[string]bool{}
	dir := fsutil.Real(filepath.Join(v.dir, folder))
	names, err := ignoredFiles(dir)
	if err != nil && v.failure == nil {
		v.failure = fault.New("cannot tell which files are private, since git fails here: %w", err).In(dir).
			Try("Run `git status` there, and do what git asks for. Or name the repo by its URL.")
	}
	for _, name := range names {
		v.ignored[folder][filepath.Join(folder, name)] = true
	}
	return v.ignored[folder]
}

// ignoredFiles lists what git ignores below dir. A folder that is ignored whole stands for its files.
func ignoredFiles(dir string) ([]string, error) {
	found, inGit := git.Find(dir)
	if !inGit {
		return nil, nil
	}
	// A source that an enclosing repository ignores whole is no part of that repository.
	if found.Root != dir {
		_, err := git.Run(found.Root, "check-ignore", "-q", "--", dir)
		const notIgnored = 1
		if exit, ran := errors.AsType[*exec.ExitError](err); !ran || exit.ExitCode() != notIgnored {
			return nil, err
		}
	}
	listed, err := git.Run(dir, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return strings.FieldsFunc(listed, func(r rune) bool { return r == 0 }), err
}
