package install

import (
	"slices"
	"strings"

	"playbook/internal/git"
	"playbook/internal/harness"
)

// noteIgnored names the files of a project's install that git would leave out of a commit.
func (r *runner) noteIgnored() {
	if len(r.Plan.Changes) == 0 {
		return
	}
	paths := []string{r.Show(r.Store().File)}
	for _, record := range r.Plan.Receipt.Live() {
		paths = append(paths, r.Show(record.Path))
	}
	slices.Sort(paths)
	// git fails when none is ignored.
	listed, _ := git.Run(r.Top, append([]string{"check-ignore", "--"}, slices.Compact(paths)...)...)
	if listed == "" {
		return
	}
	const shown = 4
	names := strings.Split(listed, "\n")
	if len(names) > shown {
		names = append(names[:shown], "…")
	}
	r.note(harness.Next, "git ignores "+strings.Join(names, ", ")+". Other clones will lack them unless you use `git add --force`.")
}
