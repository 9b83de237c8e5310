// Package apply carries out a plan. It is the only writer of users' configuration.
package apply

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/machine"
	"playbook/internal/plan"
	"playbook/internal/receipt"
)

// ErrChanged means that something was changed after it was read. Nothing was written, and the run can be planned again.
var ErrChanged = errors.New("keeps changing while playbook is working")

// Run is a plan and where its records go.
type Run struct {
	Plan    *plan.Plan
	Old     receipt.Receipt
	Store   receipt.Store
	Own     machine.Folder
	Command string // for the backup's manifest
	SaveAll bool   // the backup alone must be able to undo the run
}

// Apply makes all of the plan's writes, or none. It returns the backup's folder, if one was needed.
func Apply(run Run) (backup string, err error) {
	if len(run.Plan.Writes) == 0 {
		return "", removeIfThere(run.Store.Journal)
	}
	if err := Prepare(run.Own); err != nil {
		return "", err
	}
	steps := make([]step, len(run.Plan.Writes))
	journal := receipt.Journal{Receipt: receipt.Between(run.Old, run.Plan.Receipt)}
	for i := range steps {
		steps[i].Write = &run.Plan.Writes[i]
		journal.Staged = append(journal.Staged, steps[i].temporaries()...)
	}
	// The journal is a step too, so that a failure brings back the one of an earlier, interrupted run.
	note, err := replace(run.Store.Journal, fsutil.NewFile(run.Store.Encode(journal), 0o600))
	if err != nil {
		return "", err
	}
	backup, err = backUp(run)
	if err == nil {
		err = carryOut(steps)
	}
	if err == nil {
		return backup, tidy(run, append(steps, note))
	}
	if undoErr := undo(steps); undoErr != nil {
		return backup, Unfinished(err, "Not every earlier write could be undone ("+undoErr.Error()+"); the next run finishes the work.")
	}
	dropBackup(backup)
	_ = note.undo() // Left in place, the new journal is still true: it covers the old state too.
	return "", err
}

// tidy clears up after a run whose writes have all been made. If it fails, the journal stays and the next run tries again.
func tidy(run Run, steps []step) error {
	var err error
	for _, act := range []func(*step) error{(*step).clean, (*step).removeFolder} {
		for i := range steps {
			err = cmp.Or(err, act(&steps[i]))
		}
	}
	if err == nil {
		err = removeIfThere(run.Store.Journal)
	}
	pruneBackups(run.Own)
	if err == nil || run.Plan.Receipt.Installed() {
		return nil
	}
	return Unfinished(err, "All is uninstalled, but not cleared up; run the command again.")
}

// PartialError is a failure after which some writes remain, covered by the journal.
type PartialError struct{ error }

func (e *PartialError) Unwrap() error { return e.error }

// Unfinished marks a failure as partial, and says what is left to do.
func Unfinished(err error, left string) error {
	failure := *fault.From(err)
	failure.Hint = strings.TrimSpace(failure.Hint + " " + left)
	return &PartialError{&failure}
}

// carryOut does all that can run out of space first, and only then swaps the results into place.
func carryOut(steps []step) error {
	for i := range steps {
		if err := steps[i].stage(); err != nil {
			return err
		}
	}
	for i := range steps {
		if err := steps[i].commit(); err != nil {
			return err
		}
	}
	return nil
}

func undo(steps []step) (failed error) {
	for i := range slices.Backward(steps) {
		// What the user's things were replaced for stays until they are back.
		if failed == nil || !steps[i].Own || !steps[i].done {
			failed = cmp.Or(failed, steps[i].undo())
		}
	}
	return failed
}

func removeIfThere(path string) error {
	if node, _ := fsutil.Stat(path); node.Type == fsutil.Absent {
		return nil
	}
	if err := os.Remove(path); err != nil {
		return fsutil.Failure(path, "remove", err)
	}
	return nil
}
