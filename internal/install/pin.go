package install

import (
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/git"
	"playbook/internal/plan"
	"playbook/internal/source"
)

// dirtyMark follows the commit of a checkout that had uncommitted changes.
const dirtyMark = "-dirty"

// folderCommit is what a project pins of a source folder: nothing for one that the project's own commits carry.
func (r *runner) folderCommit(dir string) (string, error) {
	if _, holdsProject := fsutil.Within(dir, r.Top); holdsProject {
		return "", fault.New("holds the project, and playbook never writes into a rules repo").In(dir).
			Try("Keep the rules in a folder of their own, such as agent-rules/ in the project, and name that with --from.")
	}
	if _, inGit := git.Find(dir); !inGit || r.carries(dir) {
		return "", nil
	}
	commit, err := git.Run(dir, "rev-parse", "--verify", "--quiet", "HEAD")
	if err != nil {
		return "", nil //nolint:nilerr // With no commit yet, or no git, it is a plain folder.
	}
	if changes, err := git.Run(dir, "status", "--porcelain", "--untracked-files=normal", "--", "."); err != nil || changes != "" {
		commit += dirtyMark
	}
	return commit, nil
}

// carries reports whether a folder is in the project's own working tree, and not in a repo nested there.
func (r *runner) carries(dir string) bool {
	found, _ := git.Find(dir)
	return found.Root == r.Top
}

// whyUnpinned says why the source that was just opened, at commit, cannot stand for the pin. It returns "" if it can.
func (r *runner) whyUnpinned(commit string, opening error) string {
	spec := r.Choices.Source
	name := r.Machine.Tilde(spec.Location)
	switch {
	case spec.Kind != source.Directory && opening != nil:
		return fault.From(opening).Err.Error()
	case spec.Kind != source.Directory:
		return ""
	case r.Old.Commit == "" && r.carries(spec.Location) && opening == nil:
		return ""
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
	r.Plan = &plan.Plan{Kept: drift, Receipt: r.Old}
	return err
}
