// Package apply carries out a plan. It is the only writer of users' configuration.
package apply

import (
	"errors"
	"os"
	"slices"
	"strings"

	"playbook/internal/disk"
	"playbook/internal/fault"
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
	earlierJournal, err := disk.Load(run.Store.Journal)
	if err != nil {
		return "", err
	}
	if err := replace(run.Store.Journal, disk.NewFile(run.Store.Encode(journal), 0o600)); err != nil {
		return "", err
	}
	backup, err = backUp(run)
	if err == nil {
		err = carryOut(steps)
	}
	if err == nil {
		// A journal that stays only makes the next run look again.
		_ = os.Remove(run.Store.Journal)
		pruneBackups(run.Own)
		return backup, nil
	}
	if undoErr := undo(steps); undoErr != nil {
		return backup, Unfinished(err, "Not every earlier write could be undone ("+undoErr.Error()+"); the next run finishes the work.")
	}
	dropBackup(backup)
	// Left in place, the new journal is still true: it covers the old state too.
	_ = replace(run.Store.Journal, earlierJournal)
	return "", err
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
	for i := range steps {
		steps[i].clean()
	}
	return nil
}

func undo(steps []step) (failed error) {
	for i := range steps {
		if !steps[i].done {
			steps[i].clean()
		}
	}
	for i := range slices.Backward(steps) {
		// What the user's things were replaced for stays until they are back.
		if failed != nil && steps[i].Own {
			continue
		}
		if err := steps[i].undo(); err != nil && failed == nil {
			failed = err
		}
	}
	return failed
}

// Recover clears away the temporary files of an interrupted run.
func Recover(store receipt.Store, staged []string) error {
	for _, path := range append(staged, stagedName(store.Journal)) {
		if !isTemporary(path) {
			continue
		}
		if err := removeAll(path); err != nil {
			return disk.Failure(path, "remove", err)
		}
	}
	return nil
}

func removeIfThere(path string) error {
	if node, _ := disk.Stat(path); node.Type == disk.Absent {
		return nil
	}
	if err := os.Remove(path); err != nil {
		return disk.Failure(path, "remove", err)
	}
	return nil
}
