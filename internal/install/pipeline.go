// Package install runs source, compose, the adapters, plan and apply in turn, for install, sync, diff and uninstall.
package install

import (
	"errors"
	"io"
	"io/fs"
	"strings"

	"playbook/internal/apply"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/plan"
	"playbook/internal/receipt"
	"playbook/internal/source"
)

// maxPlans bounds how often a run starts over because a file changed under it.
const maxPlans = 10

// Pipeline is what runs need from their surroundings.
type Pipeline struct {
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

// Outcome is what a run did, or would do.
type Outcome struct {
	Old         receipt.Receipt
	Interrupted bool            // an earlier run was cut short
	Choices     receipt.Choices // none after an uninstall
	Tree        source.Tree
	Playbook    *content.Playbook
	Review      []source.Change // what the new commit changes beyond Markdown text
	Setups      []*harness.Setup
	Notes       []harness.Note
	Plan        *plan.Plan
	// Unpinned says why a project's pinned source could not be had. Plan then lists only what differs from the receipt, as Kept.
	Unpinned string
	// Unfinished means that an uninstall had to leave some files as they are.
	Unfinished bool
	Backup     string
	Rescued    []string // snapshots that somebody had edited
}

type runner struct {
	*Pipeline
	*Outcome
	request   Request
	store     source.Store
	purged    bool
	usersOwn  map[string]string // see userPlaces
	blocked   []*fault.Error    // the files that an uninstall cannot edit
	taken     []harness.Note    // the harnesses that another install has
	stableDir string            // where the tree is, or would be after a real run
	hadOwn    bool              // playbook's folder was there before the run; a fresh clone of a project has none
}

// Run carries out a request, and passes the outcome to report while the source's files are still there.
func (p *Pipeline) Run(request Request, report func(*Outcome) error) error {
	r := &runner{Pipeline: p, Outcome: &Outcome{}, request: request}
	unlock, err := apply.Lock(p.Top, p.Waiting)
	if err != nil {
		return err
	}
	defer unlock()
	defer fsutil.HandOver(p.Own().Sources())
	r.hadOwn = fsutil.Exists(string(p.Own()))
	if err := r.loadReceipt(); err != nil {
		return err
	}
	if err := r.checkProject(); err != nil {
		return err
	}
	if request.Action == Uninstall {
		return r.uninstall(report)
	}
	return r.withChoicesInHint(r.install(report))
}

func (r *runner) loadReceipt() error {
	journal, interrupted, err := r.Store().Load()
	if err != nil {
		return err
	}
	if r.Old, r.Interrupted = journal.Receipt, interrupted; interrupted || r.request.Action == Uninstall {
		r.Old.Records = plan.WithoutOriginals(r.Old, r.Own().Kept())
	}
	if r.Shared() {
		err = r.vetCommitted(r.Old)
	} else if r.Old.Version == 0 { // There is no receipt.
		err = apply.CheckOwn(r.Own())
	}
	if err != nil || r.request.DryRun {
		return err
	}
	return apply.Recover(r.Store(), journal.Staged)
}

// ErrNotInstalled is behind the failure of a sync with nothing installed.
var ErrNotInstalled = errors.New("nothing is installed")

func (r *runner) install(report func(*Outcome) error) (err error) {
	if !r.Old.Installed() && r.request.Action == Sync {
		if !r.request.OrInstall {
			return errors.Join(fault.From(ErrNotInstalled).Try("Run `playbook install%s` first.", r.Flag()), r.withdraw())
		}
		r.request.Action = Install
	}
	if r.Choices, err = r.choose(r.request, r.Old.Choices); err != nil {
		return err
	}
	if r.Choices.Folders, err = r.detect(r.request, r.Choices, r.Old); err != nil {
		return err
	}
	if err := r.leaveOthersFolders(); err != nil {
		return err
	}
	cleanUp, err := r.openStore()
	if err != nil {
		return err
	}
	defer cleanUp()
	if err = r.openSource(); r.Unpinned != "" {
		err = r.compareWithReceipt()
	} else if err == nil {
		err = r.settle(r.planInstall)
	}
	switch _, partial := errors.AsType[*apply.PartialError](err); {
	case partial:
		return err
	case err != nil:
		return errors.Join(r.inSource(err), r.store.Discard(r.Tree), r.withdraw())
	case r.request.DryRun:
		return errors.Join(report(r.Outcome), r.store.Discard(r.Tree))
	}
	if err := r.pruneSources(); err != nil {
		r.note(harness.Info, "An old snapshot could not be dropped, which the next run tries again: "+err.Error())
	}
	return report(r.Outcome)
}

// withdraw takes back playbook's folder after a first install that came to nothing.
func (r *runner) withdraw() error {
	if r.request.DryRun || r.Old.Installed() && r.hadOwn || fsutil.Exists(r.Own().Policy()) || fsutil.Exists(r.Own().Journal()) {
		return nil
	}
	if r.Old.Installed() || !r.Old.Empty() {
		return apply.Withdraw(r.Own(), false)
	}
	return apply.Vacate(r.Own(), false)
}

// settle plans and applies, and starts over when a file has changed in between.
func (r *runner) settle(makePlan func() error) error {
	for attempt := 1; ; attempt++ {
		if err := makePlan(); err != nil || r.request.DryRun {
			return err
		}
		if attempt == 1 && r.Review != nil {
			if err := r.Consent(r.Outcome); err != nil {
				return err
			}
		}
		command := strings.TrimSpace(string(r.request.Action) + " " + r.Choices.Profile)
		var err error
		r.Backup, err = apply.Apply(apply.Run{Plan: r.Plan, Old: r.Old, Store: r.Store(), Own: r.Own(), Command: command})
		if !errors.Is(err, apply.ErrChanged) || attempt == maxPlans {
			return err
		}
		// Whatever could not be undone is in the journal.
		if err := r.loadReceipt(); err != nil {
			return err
		}
	}
}
