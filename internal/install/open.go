package install

import (
	"errors"
	"os"
	"path/filepath"

	"playbook/internal/apply"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/source"
)

// openStore returns the store of sources. A preview that finds none gets a temporary one, so as to leave nothing.
func (r *runner) openStore() (cleanUp func(), err error) {
	r.store = source.Store{Dir: r.Own().Sources(), Starter: r.Starter, Progress: r.Progress, Getenv: r.Machine.Getenv}
	switch {
	case r.Choices.Source.Kind == source.Directory || fsutil.Exists(r.store.Dir):
		return func() {}, nil
	case !r.request.DryRun:
		return func() {}, apply.Prepare(r.Own())
	}
	return makeTemporary(&r.store)
}

// makeTemporary moves a store to a folder that lasts until cleanUp.
func makeTemporary(store *source.Store) (cleanUp func(), err error) {
	if store.Dir, err = os.MkdirTemp("", "playbook-preview-"); err != nil {
		return nil, fsutil.Failure(os.TempDir(), "write", err)
	}
	return func() { _ = store.Remove() }, nil
}

// openSource finds the rules repo's files, fetching them if need be, and composes them.
func (r *runner) openSource() (err error) {
	spec, offline := r.Choices.Source, r.request.Offline
	same := r.Old.Installed() && spec.SameRepo(r.Old.Source) && spec.Ref == r.Old.Source.Ref
	switch {
	case same && (r.request.Pinned || offline && spec.Kind == source.Git):
		r.Tree, err = r.store.OpenCommit(spec, r.Old.Commit, offline)
	case offline:
		r.Tree, err = r.store.OpenCached(spec)
	default:
		r.Tree, err = r.store.Open(spec)
	}
	commit := r.Tree.Commit
	if err == nil && r.Shared() && spec.Kind == source.Directory {
		if commit, err = r.folderCommit(spec.Location); err != nil {
			return err
		}
	}
	if same && r.request.Pinned && r.request.OrReceipt {
		if r.Unpinned = r.whyUnpinned(commit, err); r.Unpinned != "" {
			return nil
		}
	}
	if err != nil {
		if same && spec.Kind == source.Directory && !fsutil.Exists(spec.Location) {
			return fault.New("the rules repo has gone").In(spec.Location).
				Try("If it moved, run `playbook install%s --from` with its new place. `playbook uninstall%[1]s` works without it.", r.Flag())
		}
		return err
	}
	r.Choices.Commit, r.stableDir = commit, r.Tree.Dir
	if spec.Kind != source.Directory {
		inStore, _ := filepath.Rel(r.store.Dir, r.Tree.Dir)
		r.stableDir = filepath.Join(r.Own().Sources(), inStore)
	}
	r.carryProfile()
	r.Choices.Pack = r.isPack(r.Tree.Dir, r.request, r.Choices.Source, r.Old.Choices)
	r.Choices.CheckoutOverlays = r.checkoutOverlays()
	if r.Playbook, err = r.compose(r.Tree.Dir, r.Choices); err != nil {
		if errors.Is(err, content.ErrNoProfile) && r.request.Profile == nil {
			failure := fault.From(err)
			return failure.Try("%s Choose with `playbook install PROFILE`, where none drops the remembered one.", failure.Hint)
		}
		return r.inSource(err)
	}
	if spec.SameRepo(r.Old.Source) && r.Old.Commit != r.Tree.Commit {
		r.Review, err = r.store.Review(spec, r.Old.Commit, r.Tree.Commit, r.Playbook.CalledPaths()...)
	}
	return err
}

// inSource names a snapshot's file by its source, since the snapshot is about to be dropped.
func (r *runner) inSource(err error) error {
	failure := fault.From(err)
	if rest, relErr := filepath.Rel(r.Tree.Dir, failure.File); r.Tree.Commit != "" && relErr == nil && filepath.IsLocal(rest) {
		failure.File = r.Choices.Source.String()
		if rest != "." {
			failure.File += ": " + filepath.ToSlash(rest)
		}
		return failure
	}
	return err
}

// pruneSources drops the snapshots that nothing links to any more, and keeps any that somebody edited.
func (r *runner) pruneSources() (err error) {
	store := source.Store{Dir: r.Own().Sources()}
	if !fsutil.Exists(store.Dir) {
		return nil
	}
	keep := ""
	if r.Tree.Commit != "" {
		keep = r.Tree.Dir
	}
	if r.Rescued, err = store.Prune(keep, r.Own().Kept()); err == nil && keep == "" {
		err = store.Remove()
	}
	return err
}
