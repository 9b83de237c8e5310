package install

import (
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/git"
	"playbook/internal/plan"
	"playbook/internal/source"
)

// A project pins the commit of its source, so that every teammate can check its files against the same rules.

// dirtyMark follows the commit of a checkout that had uncommitted changes.
const dirtyMark = "-dirty"

// commitOf also pins a source folder, unless the project's own commits carry it.
func (p projectSteps) commitOf(spec source.Spec, tree source.Tree) (string, error) {
	if spec.Kind != source.Directory {
		return tree.Commit, nil
	}
	dir := spec.Location
	if fsutil.Contains(dir, p.Top) {
		return "", fault.New("holds the project, and playbook never writes into a rules repo").In(dir).
			Try("Keep the rules in a folder of their own, such as agent-rules/ in the project, " +
				"and name that with --from.")
	}
	if repo, inGit := git.Find(dir); !inGit || repo.Root == p.Top {
		return "", nil
	}
	commit, err := git.Run(dir, "rev-parse", "--verify", "--quiet", "HEAD")
	if err != nil {
		return "", nil //nolint:nilerr // With no commit yet, or no git, it is a plain folder.
	}
	changes, err := git.Run(dir, "status", "--porcelain", "--untracked-files=normal", "--", ".")
	if err != nil || changes != "" {
		commit += dirtyMark
	}
	return commit, nil
}

// whyUnpinned says why the source that was just opened, at commit, cannot stand for the pin. It returns "" if it can.
func (r *runner) whyUnpinned(commit string, openErr error) string {
	spec := r.Choices.Source
	if spec.Kind != source.Directory {
		if openErr != nil {
			return fault.From(openErr).Err.Error()
		}
		return ""
	}
	name := r.scope.Machine.Tilde(spec.Location)
	repo, _ := git.Find(spec.Location)
	switch {
	case repo.Root == r.scope.Top && r.Old.Commit == "" && openErr == nil:
		return "" // The project's own commits carry it.
	case !fsutil.Exists(spec.Location):
		return name + " is not on this machine"
	case r.Old.Commit == "" || strings.HasSuffix(r.Old.Commit, dirtyMark):
		return "no commit holds what was installed from " + name
	case commit != r.Old.Commit:
		return name + " is not at the pinned commit"
	}
	return ""
}

// compareWithReceipt stands in for a plan where the pinned source cannot be had.
func (r *runner) compareWithReceipt() error {
	drift, err := plan.Verify(r.planInput())
	r.Plan = &plan.Plan{LeftAlone: drift, Receipt: r.Old}
	return err
}
