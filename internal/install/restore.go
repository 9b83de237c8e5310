package install

import (
	"path/filepath"
	"slices"

	"playbook/internal/apply"
	"playbook/internal/fsutil"
	"playbook/internal/plan"
	"playbook/internal/receipt"
)

// RestoreRequest names what to put back. Either name may be empty.
type RestoreRequest struct {
	Timestamp, File string
	DryRun          bool
}

// Restoration is what a restore did, or would do.
type Restoration struct {
	From      apply.Backup
	Plan      *plan.Plan
	Installed bool
	Originals bool // what a takeover had set aside comes back
	// Unrecorded means that the backup does not say which of its files' settings were playbook's.
	Unrecorded bool
	Backup     string // of the state that it replaced
}

// Restore puts files back from a backup, once consent has returned no error.
func (p *Pipeline) Restore(request RestoreRequest, consent func(*Restoration) error) (*Restoration, error) {
	scope := p.Scope
	r := &runner{Pipeline: p, Outcome: &Outcome{}, request: Request{DryRun: request.DryRun}}
	unlock, err := apply.Lock(scope.Store().Base, p.Waiting)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := r.loadReceipt(); err != nil {
		return nil, err
	}
	result := &Restoration{Installed: r.Old.Installed()}
	if result.From, err = r.findBackup(request.Timestamp, request.File); err != nil {
		return nil, err
	}
	earlier, err := r.earlier(result.From, request.File)
	if err != nil {
		return nil, err
	}
	if earlier.Receipt, err = result.From.Receipt(scope.Store()); err != nil {
		return nil, err
	}
	result.Unrecorded = earlier.Receipt.Empty() && result.From.Dir != filepath.Join(scope.Own().Backups(), r.BackupNames()[0])
	if result.Plan, err = plan.Rewind(r.planInput(), earlier); err != nil {
		return nil, err
	}
	result.Originals = slices.ContainsFunc(r.Old.Evicted, func(e receipt.Evicted) bool {
		was := earlier.Nodes[e.Path]
		kept, _ := fsutil.Load(filepath.Join(scope.Own().Kept(), e.Original))
		return was.Type != fsutil.Absent && (was.Equal(kept) || fsutil.Hash(was.Content) == e.Was)
	})
	// Without changes, all that can be left to do is to clear up after an interrupted run.
	changes := result.Plan.Changes != nil
	if changes {
		err = consent(result)
	}
	if err != nil || request.DryRun {
		return result, err
	}
	// A file that changes from here on stops the run, since the yes was to another diff.
	result.Backup, err = apply.Apply(apply.Run{
		Plan: result.Plan, Old: r.Old, Store: scope.Store(), Own: scope.Own(), Command: "restore " + filepath.Base(result.From.Dir), SaveAll: changes,
	})
	return result, err
}
