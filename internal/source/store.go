package source

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// Store keeps the git caches and the snapshots. The caller makes sure that one run at a time uses it.
//
//	git/HASH/                a bare cache for each repo
//	snapshots/ID/            a read-only export
//	snapshots/ID.sum         its digest when it was made
//	snapshots/ID.landmarks   see Landmarks
type Store struct {
	Dir      string              // created on demand, private
	Starter  fs.FS               // the embedded rules repo
	Progress io.Writer           // nil: no terminal, so never prompt and fail quickly
	Getenv   func(string) string // for git; nil means os.Getenv
	// RootNames lists what playbook reads at a repo's top. A submodule there is an error, and elsewhere is left out.
	RootNames []string
}

// Tree is an opened source.
type Tree struct {
	Dir    string // absolute: the checkout, or a snapshot under Store.Dir
	Commit string // the full id; a content hash for the starter; empty for a directory
	Fresh  bool   // this call exported it
}

const idLength = 40

// Open fetches, resolves the ref (none means the remote's default branch) and exports a snapshot unless it exists.
func (s Store) Open(spec Spec) (Tree, error) { return s.open(spec, false) }

// OpenCached is Open without the network.
func (s Store) OpenCached(spec Spec) (Tree, error) { return s.open(spec, true) }

func (s Store) open(spec Spec, offline bool) (Tree, error) {
	if err := spec.check(); err != nil {
		return Tree{}, err
	}
	switch spec.Kind {
	case Directory:
		return openDirectory(spec.Location)
	case Starter:
		return s.openStarter()
	}
	if id := strings.ToLower(spec.Ref); isID(id) {
		return s.OpenCommit(spec, id, offline)
	}
	if err := s.prepareCache(spec, offline); err != nil {
		return Tree{}, err
	}
	repo := s.cache(spec)
	defer repo.Close()
	id, err := repo.resolve(spec)
	if err != nil {
		return Tree{}, err
	}
	return s.openSnapshot(repo, spec, id.String())
}

// prepareCache brings the cache up to date or, offline, makes what it has fit to read.
func (s Store) prepareCache(spec Spec, offline bool) error {
	if !offline {
		return s.fetch(spec, "")
	}
	if !fsutil.Exists(s.cacheDir(spec)) {
		return notFetched(spec.Location)
	}
	_, err := sweepCache(s.cacheDir(spec))
	return err
}

// OpenCommit opens one commit, and fetches only if it is missing and offline is false.
// A directory has no commits, and opens as it is.
func (s Store) OpenCommit(spec Spec, commit string, offline bool) (Tree, error) {
	if err := spec.check(); err != nil {
		return Tree{}, err
	}
	if spec.Kind == Directory {
		return openDirectory(spec.Location)
	}
	if !isID(commit) {
		return Tree{}, fault.New("%.80q is not a commit id", commit).
			Try("A commit id is %d lower-case hexadecimal digits.", idLength)
	}
	if spec.Kind == Starter {
		return s.openStarterVersion(commit)
	}
	// Online, the cache must hold the commit too, for Review.
	if tree, ok := s.existing(commit); ok && offline {
		return tree, nil
	}
	if _, err := sweepCache(s.cacheDir(spec)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Tree{}, err
	}
	if !s.holds(spec, commit) {
		if offline {
			return Tree{}, notFetched("commit " + commit + " of " + spec.Location)
		}
		if err := s.fetchCommit(spec, commit); err != nil {
			return Tree{}, err
		}
	}
	repo := s.cache(spec)
	defer repo.Close()
	return s.openSnapshot(repo, spec, commit)
}

func (s Store) fetchCommit(spec Spec, commit string) error {
	if err := s.fetch(spec, ""); err != nil || s.holds(spec, commit) {
		return err
	}
	// No branch or tag leads to it, but many servers hand out a commit that is asked for by its id.
	if s.fetch(spec, commit) != nil || !s.holds(spec, commit) {
		return fault.New("%s has no commit %s", spec.Location, commit).
			Try("Push that commit, or name another with --ref.")
	}
	return nil
}

func (s Store) openSnapshot(repo cache, spec Spec, commit string) (Tree, error) {
	if tree, ok := s.existing(commit); ok {
		return tree, nil
	}
	entries, err := repo.exportable(commit, s.RootNames)
	var tree Tree
	if err == nil {
		tree, err = s.export(commit, entries)
	}
	if err != nil {
		cause := fault.From(err)
		hint := "Check the free space in " + s.Dir + ". If the cache is damaged, delete " + s.cacheDir(spec) + "."
		return Tree{}, fault.New("%s at %.12s: %w", spec.Location, commit, cause.Err).
			Try("%s", cmp.Or(cause.Hint, hint))
	}
	return tree, nil
}

func openDirectory(dir string) (Tree, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Tree{}, fault.New("no such folder").In(dir).
			Try("Name the rules repo with `playbook install --from`: a folder, a full git URL or github:owner/repo.")
	case err != nil:
		return Tree{}, err
	case !info.IsDir():
		return Tree{}, fault.New("not a folder").In(dir).Try("Name the top folder of the rules repo with --from.")
	}
	return Tree{Dir: dir}, nil
}

func notFetched(what string) error {
	return fault.New("%s has not been fetched yet", what).Try("Run once without --offline.")
}

func isID(text string) bool { return len(text) == idLength && isHex(text) }

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdef") == "" }
