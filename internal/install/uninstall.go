package install

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"playbook/internal/apply"
	"playbook/internal/automation"
	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/machine"
	"playbook/internal/plan"
	"playbook/internal/receipt"
)

func (r *runner) uninstall(report func(*Outcome) error) error {
	if err := r.settle(r.planUninstall); err != nil {
		return err
	}
	if !r.Shared() {
		r.Notes = append(r.Notes, automation.New(r.Machine, r.Adapters).Uninstall(r.request.DryRun)...)
	}
	if r.blocked != nil {
		return r.reportBlocked(report)
	}
	if !r.request.DryRun {
		if err := r.vacate(); err != nil {
			return apply.Unfinished(err, "The harnesses are clean, and only playbook's own folder is left; run the command again.")
		}
	}
	r.noteUninstall()
	return report(r.Outcome)
}

func (r *runner) vacate() error {
	r.purged = r.request.Purge && fsutil.Exists(r.Own().Backups())
	if err := r.pruneSources(); err != nil {
		return err
	}
	if err := apply.Vacate(r.Own(), r.request.Purge); err != nil {
		return err
	}
	if !fsutil.Exists(r.Backup) {
		r.Backup = ""
	}
	return nil
}

// planUninstall goes round each file that cannot be edited, so that one harness's trouble does not hold up the others.
func (r *runner) planUninstall() (err error) {
	r.blocked = nil
	for {
		r.Plan, err = plan.Build(r.uninstallInput())
		if err == nil {
			return nil
		}
		failure := fault.From(err)
		if !r.canGoRound(failure.File) {
			return err
		}
		r.blocked = append(r.blocked, failure)
	}
}

func (r *runner) canGoRound(path string) bool {
	if path == "" || r.isBlocked(path) {
		return false
	}
	for _, own := range []machine.Folder{r.Own(), r.Generated()} {
		_, inOwn := fsutil.Within(fsutil.Real(string(own)), fsutil.Real(path))
		_, holdsOwn := fsutil.Within(fsutil.Real(path), fsutil.Real(string(own)))
		if inOwn || holdsOwn {
			return false
		}
	}
	return true
}

// isBlocked reports whether a path is, leads to or lies in something that the uninstall cannot edit.
func (r *runner) isBlocked(path string) bool {
	return slices.ContainsFunc(r.blocked, func(failure *fault.Error) bool {
		blocked := fsutil.Real(failure.File)
		_, inFolder := fsutil.Within(blocked, fsutil.Real(filepath.Dir(path)))
		_, leadsThere := fsutil.Within(blocked, fsutil.Real(path))
		return inFolder || leadsThere
	})
}

func (r *runner) uninstallInput() plan.Input {
	in := r.planInput()
	in.Places = slices.DeleteFunc(r.places(r.Old.Choices, true), r.belongsElsewhere)
	if !r.Old.Installed() && fsutil.Exists(r.Generated().Policy()) {
		// Without a receipt there is no telling whether the composed rules were edited, so they are kept.
		lost := claim.Slot{Kind: claim.Entry, Path: r.Generated().Rules()}
		in.Receipt.Records = append(slices.Clone(in.Receipt.Records), receipt.Record{Slot: lost, Ours: true})
	}
	if !r.Old.Installed() && !r.Shared() {
		in.Receipt.Records = slices.Concat(in.Receipt.Records, r.lostOwnerMarks())
	}
	if r.blocked == nil {
		return in
	}
	// The receipt that remains stays hidden from git.
	in.Remaining, in.Receipt = in.Receipt.Split(func(path string) bool {
		return path == r.Own().Ignore() || r.isBlocked(path)
	})
	in.Places = slices.DeleteFunc(in.Places, func(place claim.Place) bool { return r.isBlocked(place.Path) })
	return in
}

// reportBlocked ends an uninstall that had to leave some files. It keeps the backups, which may help to mend them.
func (r *runner) reportBlocked(report func(*Outcome) error) error {
	r.Unfinished = true
	for _, failure := range r.blocked[1:] {
		other := *failure
		other.File = r.Machine.Tilde(other.File)
		r.standingNote(other.Error() + ". " + other.Hint)
	}
	if err := report(r.Outcome); err != nil || r.request.DryRun {
		return errors.Join(err, r.blocked[0])
	}
	const left = "Everything else is uninstalled. Run %s again to take playbook's entries out of this too."
	command := r.Scope.Command("uninstall")
	return apply.Unfinished(r.blocked[0], fmt.Sprintf(left, command))
}
