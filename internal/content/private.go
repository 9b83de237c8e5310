package content

import (
	"cmp"
	"path/filepath"
	"slices"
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

// Something is private when it is the user's alone: others never get it, and it is not written where git would see it.
// A setting is private if an overlay has a say in it. A file is if it is an overlay, or if git ignores it.

// IsPrivateSetting reports whether the setting at key is private.
func (p *Playbook) IsPrivateSetting(key ...string) bool {
	return slices.ContainsFunc(p.layers, func(l layer) bool { return l.private && l.lookUp(key) != nil })
}

// MayBePrivate reports whether a path in the repo is private, or litter such as .DS_Store.
// If git cannot answer, every path is, and CheckShared says why.
func (p *Playbook) MayBePrivate(inRepo string) bool { return p.privacy.hides(inRepo) }

// IsPrivateItem reports whether an item is private, whichever its kind.
func (p *Playbook) IsPrivateItem(item Item) bool {
	if item.Kind.Table != "" {
		return p.IsPrivateSetting(item.Kind.Table, item.Name)
	}
	return p.MayBePrivate(cmp.Or(item.Path, item.Kind.pathOf(item.Name)))
}

// IsKnownPrivate is MayBePrivate for a choice that gives nothing to others, where a failure of git need not
// hide everything.
func (p *Playbook) IsKnownPrivate(inRepo string) bool {
	return p.MayBePrivate(inRepo) && p.privacy.failure == nil
}

// FirstPrivateLayer names a file of the shared rules or settings that is private, or returns "". It fails if git does.
func (p *Playbook) FirstPrivateLayer() (string, error) {
	root := fsutil.Real(p.Dir)
	profile := profilesFolder + "/" + p.Profile
	for _, file := range []string{rulesFile, settingsFile, profile + RulesExtension, profile + SettingsExtension} {
		target := fsutil.Real(p.tree.path(file))
		inRepo, _ := fsutil.Within(root, target)
		private := p.MayBePrivate(file) || p.MayBePrivate(inRepo) || IsOverlay(target)
		if private && p.privacy.failure == nil && p.tree.exists(file) {
			return file, nil
		}
	}
	return "", p.privacy.failure
}

// CheckShared fails unless the rules and settings are known to be fit for others to see.
func (p *Playbook) CheckShared() error {
	file, err := p.FirstPrivateLayer()
	if file == "" {
		return err
	}
	return fault.New("is private: git ignores it, or it leads to an overlay").In(p.tree.path(file)).
		Try("Choose a profile that is shared, or move this text to an overlay.")
}

// withoutGit is an empty Playbook of the same files, for which only overlays are private.
func (p *Playbook) withoutGit() *Playbook { return &Playbook{Dir: p.Dir, tree: p.tree, input: p.input} }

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
		if ignored[path] || isNeverShared(name) {
			return true
		}
	}
	return v.failure != nil
}

func isNeverShared(name string) bool {
	return name == ".git" || IsOverlay(name) || fsutil.IsLitter(name)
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
	names, err := git.IgnoredFiles(dir)
	if err != nil && v.failure == nil {
		v.failure = fault.New("cannot tell which files are private, since git fails here: %w", err).In(dir).
			Try("Run `git status` there, and do what git asks for. Or name the repo by its URL.")
	}
	for _, name := range names {
		v.ignored[folder][filepath.Join(folder, name)] = true
	}
	return v.ignored[folder]
}
