package install

import (
	"errors"
	"os"
	"path/filepath"

	"playbook/internal/apply"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
	"playbook/internal/source"
)

// sourceStore is the scope's store of fetched sources and their snapshots.
func (p *Installer) sourceStore() source.Store {
	return source.Store{
		Dir:       p.Own().Sources(),
		Starter:   p.Starter,
		Progress:  p.Progress,
		Getenv:    p.Machine.Getenv,
		RootNames: content.RootNames(),
	}
}

// openStore makes r.sources ready. A preview that finds no store gets a temporary one, so as to leave nothing.
func (r *runner) openStore() (cleanUp func(), err error) {
	switch {
	case r.Choices.Source.Kind == source.Directory || fsutil.Exists(r.sources.Dir):
		return func() {}, nil
	case r.request.DryRun:
		return makeTemporary(&r.sources)
	}
	return func() {}, apply.MakeOwn(r.scope.Own())
}

// makeTemporary moves a store to a folder that lasts until cleanUp.
func makeTemporary(store *source.Store) (cleanUp func(), err error) {
	store.Dir, err = os.MkdirTemp("", "playbook-preview-")
	if err != nil {
		return nil, fsutil.Failure(os.TempDir(), "write", err)
	}
	return func() { _ = store.Remove() }, nil
}

// openSource finds the rules repo's files, fetching them if need be. It sets r.Tree and the commit, or r.WhyNoPin.
func (r *runner) openSource() error {
	spec := r.Choices.Source
	installed := isInstalled(spec, r.Old.Choices) && spec.Ref == r.Old.Source.Ref
	var openErr error
	r.Tree, openErr = r.openTree(installed)
	var commit string
	if openErr == nil {
		var err error
		commit, err = r.steps.commitOf(spec, r.Tree)
		if err != nil {
			return err
		}
	}
	// A pinned preview can do without its source, so here openErr is only one of the reasons to.
	if installed && r.request.Pinned && r.request.FallBackToReceipt {
		r.WhyNoPin = r.whyUnpinned(commit, openErr)
		if r.WhyNoPin != "" {
			return nil
		}
	}
	if openErr == nil {
		r.Choices.Commit = commit
		return nil
	}
	if installed && spec.Kind == source.Directory && !fsutil.Exists(spec.Location) {
		return fault.New("the rules repo has gone").In(spec.Location).
			Try("If it moved, run `playbook install%s --from` with its new place. %s works without it.",
				r.scope.Flag(), r.scope.Command("uninstall"))
	}
	return openErr
}

// isInstalled reports whether the install is of this repo, at whichever ref.
func isInstalled(spec source.Spec, old receipt.Choices) bool {
	return old.Installed() && spec.SameRepo(old.Source)
}

// openTree opens the source at its newest commit, unless the request keeps to the one that is installed.
func (r *runner) openTree(installed bool) (source.Tree, error) {
	spec := r.Choices.Source
	cannotFetch := r.request.Offline && spec.Kind == source.Git
	switch {
	case installed && (r.request.Pinned || cannotFetch):
		return r.sources.OpenCommit(spec, r.Old.Commit, r.request.Offline)
	case r.request.Offline:
		return r.sources.OpenCached(spec)
	}
	return r.sources.Open(spec)
}

// readSource composes the open source, and finds what a new commit of it needs consent for.
func (r *runner) readSource() (err error) {
	spec := r.Choices.Source
	if r.request.TakeOver && r.request.Profile == nil && r.Choices.Profile == "" {
		r.Choices.Profile = r.installer.Home().PredecessorsProfile(r.Choices, r.Tree.Dir)
	}
	r.Choices.Pack = r.installer.decidePack(r.Tree.Dir, r.request, spec, r.Old.Choices)
	r.Playbook, err = r.steps.compose(r.Tree.Dir, r.Choices)
	if errors.Is(err, content.ErrNoProfile) && r.request.Profile == nil {
		failure := fault.From(err)
		const hint = "%s Choose with `playbook install PROFILE`, where none drops the remembered one."
		return failure.Try(hint, failure.Hint)
	}
	if err != nil {
		return err
	}
	if spec.SameRepo(r.Old.Source) && r.Old.Commit != r.Tree.Commit {
		r.Review, err = r.sources.Review(spec, r.Old.Commit, r.Tree.Commit, r.Playbook.CalledPaths()...)
	}
	return err
}

// composeInput reads a rules repo as others may see it: with no overlay.
func (p *Installer) composeInput(dir string, choices receipt.Choices) content.Input {
	return content.Input{
		Dir:        dir,
		Profile:    choices.Profile,
		Checkout:   choices.Source.Kind == source.Directory,
		NoRules:    choices.Pack,
		Home:       p.Machine.Home,
		Vocabulary: p.Vocabulary(),
	}
}

// lastingTreeDir is where the tree is, or for a preview with a temporary store, where a real run would put it.
func (r *runner) lastingTreeDir() string {
	if r.Choices.Source.Kind == source.Directory {
		return r.Tree.Dir
	}
	inStore, _ := filepath.Rel(r.sources.Dir, r.Tree.Dir)
	return filepath.Join(r.scope.Own().Sources(), inStore)
}

// inSource names a snapshot's file by its source, since the snapshot is about to be dropped.
func inSource(err error, spec source.Spec, tree source.Tree) error {
	failure := fault.From(err)
	rest, inTree := fsutil.Within(tree.Dir, filepath.Clean(failure.File))
	if tree.Commit == "" || !inTree {
		return err
	}
	failure.File = spec.String()
	if rest != "" {
		failure.File += ": " + filepath.ToSlash(rest)
	}
	return failure
}

// pruneSources drops the snapshots that nothing links to any more, and keeps any that somebody edited.
// With no snapshot left in use, the git cache goes too.
func (r *runner) pruneSources() (err error) {
	if !fsutil.Exists(r.sources.Dir) {
		return nil
	}
	keep := ""
	if r.Tree.Commit != "" {
		keep = r.Tree.Dir
	}
	r.SavedEdits, err = r.sources.Prune(keep, r.scope.Own().Kept())
	if err != nil || keep != "" {
		return err
	}
	return r.sources.Remove()
}
