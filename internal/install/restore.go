package install

import (
	"playbook/internal/apply"
	"playbook/internal/backup"
)

// Restore makes files as they were in a backup, once consent has returned no error.
func (p *Installer) Restore(
	request backup.Request, dryRun bool, consent func(*backup.Restore) error,
) (*backup.Restore, error) {
	unlock, err := apply.Lock(p.Top, p.Waiting)
	if err != nil {
		return nil, err
	}
	defer unlock()
	r := p.newRunner(Request{DryRun: dryRun})
	if err := r.loadReceipt(); err != nil {
		return nil, err
	}
	in := r.planInput()
	in.Places = p.places(p.Adapters, in.Receipt.Choices)
	restore, err := backup.PlanRestore(p.Scope, request, in)
	if err != nil {
		return nil, err
	}

	// Without changes, all that can be left to do is to clear up after an interrupted run.
	hasChanges := restore.Plan.Changes != nil
	if hasChanges {
		err = consent(restore)
	}
	if err != nil || dryRun {
		return restore, err
	}
	// A file that changes from here on stops the run, since the yes was to another diff.
	restore.Undo, err = apply.Apply(apply.Run{
		Plan:    restore.Plan,
		Old:     in.Receipt,
		Store:   in.Store,
		Own:     p.Own(),
		Command: "restore " + restore.From.Name,
		SaveAll: hasChanges,
	})
	return restore, err
}
