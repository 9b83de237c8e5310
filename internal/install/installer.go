// Package install carries out one run of install, sync, diff or uninstall. A run opens the source, composes it, asks
// each harness's adapter for its claims, plans them, gets the user's consent if need be, and applies the plan.
//
// Start reading at run.go. What differs between a user's install and a project's is in user.go and project.go.
//
// A run's choices are what the user named, such as the source and the profile, laid over those that the receipt
// remembers. "Own" always means playbook's here: its own folder holds the snapshots of the source and the backups.
//
// Restore and Look use parts of a run, to put back a backup and to read a source without installing it.
package install

import (
	"io"
	"io/fs"

	"playbook/internal/harness"
	"playbook/internal/migrate"
	"playbook/internal/plan"
	"playbook/internal/receipt"
	"playbook/internal/source"
)

// Installer installs in one scope. Its fields are what runs need from their surroundings.
type Installer struct {
	harness.Scope
	Adapters []harness.Adapter
	Starter  fs.FS
	Program  string // the running binary

	Progress io.Writer // the terminal, or nil
	Waiting  func()    // called when another run holds this one up
	// Consent is asked before a commit whose Review is not empty becomes current. An error stops the run.
	Consent func(*Outcome) error
	// AskRules, if set, asks whether a source's AGENTS.md, whose start it is given, holds the user's rules.
	AskRules func(from source.Spec, start string) bool
}

// Receipt reads what is installed in this scope, for a look that needs no source.
func (p *Installer) Receipt() (installed receipt.Receipt, interrupted bool, err error) {
	r := p.newRunner(Request{DryRun: true})
	err = r.loadReceipt()
	return r.Old, r.Interrupted, err
}

// Verify lists those of an install's records that the disk no longer holds.
func (p *Installer) Verify(choices receipt.Choices, records []receipt.Record) ([]plan.LeftAlone, error) {
	r := p.newRunner(Request{})
	r.Choices = choices
	r.Old = receipt.Receipt{Choices: choices, Records: records}
	return plan.Verify(r.planInput())
}

// Home is where init and a take-over look for what the user had before playbook.
func (p *Installer) Home() migrate.Home {
	return migrate.Home{Scope: p.Scope, Adapters: p.Adapters, Locate: p.Locate}
}
