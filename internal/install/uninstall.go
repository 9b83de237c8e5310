package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"playbook/internal/apply"
	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/machine"
	"playbook/internal/plan"
	"playbook/internal/receipt"
)

func (r *runner) uninstall(report func(*Outcome) error) error {
	if err := r.planAndApply(r.planUninstall); err != nil {
		return err
	}
	r.steps.finishUninstall(r)
	if r.blocked != nil {
		return r.reportBlocked(report)
	}
	if slices.ContainsFunc(r.Old.Live(), func(record receipt.Record) bool { return record.Part == claim.Guards }) {
		r.note(harness.Info, "Ledgers that the guards wrote in your projects (.harness/ledger.jsonl) remain.")
	}
	if r.request.DryRun {
		return report(r.Outcome)
	}
	if err := r.clearOwnFolder(); err != nil {
		const left = "The harnesses are clean, and only playbook's own folder is left; run the command again."
		return apply.Unfinished(err, left)
	}
	r.noteRemains()
	return report(r.Outcome)
}

// clearOwnFolder removes playbook's folder, apart from the user's own versions and, without --purge, the backups.
func (r *runner) clearOwnFolder() error {
	own := r.scope.Own()
	if r.request.Purge && fsutil.Exists(own.Backups()) {
		r.note(harness.Info, "The backups were removed.")
	}
	if err := r.pruneSources(); err != nil {
		return err
	}
	if err := apply.ClearOwn(own, r.request.Purge); err != nil {
		return err
	}
	if !fsutil.Exists(r.Backup) {
		r.Backup = ""
	}
	return nil
}

// noteRemains names what is left in playbook's folder on purpose.
func (r *runner) noteRemains() {
	own := r.scope.Own()
	tilde := r.scope.Machine.Tilde
	kept, _ := os.ReadDir(own.Kept())
	for _, entry := range kept {
		if entry.Name() != apply.IgnoreName {
			r.note(harness.Info, "A version of yours remains in %s.", tilde(filepath.Join(own.Kept(), entry.Name())))
		}
	}
	if fsutil.Exists(own.Backups()) && len(r.Plan.Changes) > 0 {
		const text = "The backups remain in %s; `playbook uninstall%s --purge` removes them."
		r.note(harness.Next, text, tilde(own.Backups()), r.scope.Flag())
	}
}

// planUninstall skips each file that cannot be edited, so that one harness's trouble does not hold up the others.
func (r *runner) planUninstall() (err error) {
	r.blocked = nil
	for {
		r.Plan, err = plan.Build(r.uninstallInput())
		if err == nil {
			return nil
		}
		failure := fault.From(err)
		if !r.canSkip(failure.File) {
			return err
		}
		r.blocked = append(r.blocked, failure)
	}
}

// canSkip reports whether the uninstall can do without editing a file. It cannot do without playbook's own.
func (r *runner) canSkip(path string) bool {
	if path == "" || r.isBlocked(path) {
		return false
	}
	path = fsutil.Real(path)
	for _, folder := range []machine.Folder{r.scope.Own(), r.scope.Generated()} {
		own := fsutil.Real(string(folder))
		if fsutil.Contains(own, path) || fsutil.Contains(path, own) {
			return false
		}
	}
	return true
}

// isBlocked reports whether a path is, leads to or lies in something that the uninstall cannot edit.
func (r *runner) isBlocked(path string) bool {
	return slices.ContainsFunc(r.blocked, func(failure *fault.Error) bool {
		blocked := fsutil.Real(failure.File)
		return fsutil.Contains(blocked, fsutil.Real(filepath.Dir(path))) || fsutil.Contains(blocked, fsutil.Real(path))
	})
}

// uninstallInput claims nothing. It has every harness's places, to find what is playbook's even without a receipt.
func (r *runner) uninstallInput() plan.Input {
	in := r.planInput()
	in.Places = r.installer.places(r.installer.Adapters, r.Old.Choices)
	if !r.Old.Installed() && fsutil.Exists(r.scope.Generated().Policy()) {
		// Without a receipt there is no telling whether the composed rules were edited, so they are kept.
		lost := claim.Slot{Kind: claim.Entry, Path: r.scope.RulesFile()}
		in.Receipt.Records = append(slices.Clone(in.Receipt.Records), receipt.Record{Slot: lost, Ours: true})
	}
	r.steps.adjustUninstall(r, &in)
	if r.blocked == nil {
		return in
	}
	// Keep the .gitignore, so that git does not see the receipt that remains.
	in.Remaining, in.Receipt = in.Receipt.Split(func(path string) bool {
		return path == r.scope.Own().Ignore() || r.isBlocked(path)
	})
	in.Places = slices.DeleteFunc(in.Places, func(place claim.Place) bool { return r.isBlocked(place.Path) })
	return in
}

// reportBlocked ends an uninstall that had to leave some files. It keeps the backups, which may help to mend them.
func (r *runner) reportBlocked(report func(*Outcome) error) error {
	r.Unfinished = true
	for _, failure := range r.blocked[1:] {
		other := *failure
		other.File = r.scope.Machine.Tilde(other.File)
		text := other.Error() + ". " + other.Hint
		r.Notes = append(r.Notes, harness.Note{Kind: harness.Next, Text: text, Always: true})
	}
	if err := report(r.Outcome); err != nil || r.request.DryRun {
		return errors.Join(err, r.blocked[0])
	}
	const left = "Everything else is uninstalled. Run %s again to take playbook's entries out of this too."
	return apply.Unfinished(r.blocked[0], fmt.Sprintf(left, r.scope.Command("uninstall")))
}
