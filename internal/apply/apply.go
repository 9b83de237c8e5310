// Package apply carries out a plan. It is the only writer of users' configuration, and of backups.
//
// Each write is a step. Staging a step writes the new version under a temporary name beside the path, as its spare.
// Committing it swaps the two, so that the spare is then the old version, and undoing it swaps them back.
// The spares are dropped only when every step is committed.
package apply

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/backup"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// ErrChanged means that something was changed after it was read. Nothing was written, and the run can be planned again.
var ErrChanged = errors.New("keeps changing while playbook is working")

// Run is a plan and where its records go. A backup is made from all of it, so package backup has the fields.
type Run = backup.Run

// Apply makes all of the plan's writes, or none. It returns the backup's folder, if one was needed.
func Apply(run Run) (backupDir string, err error) {
	if len(run.Plan.Writes) == 0 {
		return "", removeIfThere(run.Store.Journal)
	}
	if err := MakeOwn(run.Own); err != nil {
		return "", err
	}
	steps := make([]step, len(run.Plan.Writes))
	journal := receipt.Journal{Receipt: receipt.Between(run.Old, run.Plan.Receipt)}
	for i := range steps {
		steps[i].Write = &run.Plan.Writes[i]
		journal.Staged = append(journal.Staged, steps[i].temporaries()...)
	}
	// The journal is a step too, so that a failure brings back the one of an earlier, interrupted run.
	journalStep, err := replaceOwn(run.Store.Journal, fsutil.NewFile(run.Store.Encode(journal), 0o600))
	if err != nil {
		return "", err
	}
	backupDir, err = writeBackup(run)
	if err == nil {
		err = carryOut(steps)
	}
	if err == nil {
		return backupDir, tidy(run, append(steps, journalStep))
	}

	if undoErr := undo(steps); undoErr != nil {
		const left = "Not every earlier write could be undone (%v); the next run finishes the work."
		return backupDir, Unfinished(err, fmt.Sprintf(left, undoErr))
	}
	if backupDir != "" {
		dropBackup(backupDir)
	}
	_ = journalStep.undo() // Left in place, the new journal is still true: it covers the old state too.
	return "", err
}

// tidy clears up after a run whose writes have all been made. If it fails, the journal stays for the next run.
func tidy(run Run, steps []step) error {
	var err error
	for i := range steps {
		err = cmp.Or(err, steps[i].dropSpare())
	}
	for i := range steps {
		err = cmp.Or(err, steps[i].removeFolder())
	}
	if err == nil {
		err = removeIfThere(run.Store.Journal)
	}
	for _, name := range backup.Surplus(run.Own) {
		dropBackup(filepath.Join(run.Own.Backups(), name))
	}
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

// undo goes through the steps in reverse, and returns the first failure.
func undo(steps []step) (failed error) {
	for i := range slices.Backward(steps) {
		// A file of the user's that could not be undone may still need playbook's own, or its original in kept/.
		stillNeeded := failed != nil && steps[i].Own && steps[i].done
		if !stillNeeded {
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
