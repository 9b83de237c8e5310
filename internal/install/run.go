package install

import (
	"errors"
	"strings"

	"playbook/internal/apply"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/plan"
	"playbook/internal/source"
)

// maxPlans bounds how often a run starts over because a file changed under it.
const maxPlans = 10

// ErrNotInstalled is behind the failure of a sync with nothing installed.
var ErrNotInstalled = errors.New("nothing is installed")

// runner is one run. The fields in upper case, such as Old and Choices, are those of the Outcome that it fills in.
type runner struct {
	*Outcome

	request   Request
	installer *Installer
	scope     harness.Scope
	steps     scopeSteps

	sources source.Store
	hadOwn  bool           // playbook's folder was there before the run; a fresh clone of a project has none
	leftOut []harness.Note // about the harnesses that belong to another install
	blocked []*fault.Error // the files that an uninstall cannot edit
}

func (p *Installer) newRunner(request Request) *runner {
	return &runner{
		Outcome:   &Outcome{},
		request:   request,
		installer: p,
		scope:     p.Scope,
		steps:     p.steps(),
		sources:   p.sourceStore(),
	}
}

// Run carries out a request, and passes the outcome to report while the source's files are still there.
func (p *Installer) Run(request Request, report func(*Outcome) error) error {
	unlock, err := apply.Lock(p.Top, p.Waiting)
	if err != nil {
		return err
	}
	defer unlock()
	defer fsutil.HandOver(p.Own().Sources()) // Under sudo, what is fetched must end up as the user's.

	r := p.newRunner(request)
	r.hadOwn = fsutil.Exists(string(p.Own()))
	if err := r.start(); err != nil {
		return err
	}
	if request.Action == Uninstall {
		return r.uninstall(report)
	}
	err = r.install(report)
	r.addChoicesToHint(err)
	return err
}

// start finds the state that a plan begins from.
func (r *runner) start() error {
	if err := r.loadReceipt(); err != nil {
		return err
	}
	return r.steps.keepScopesApart(r)
}

// loadReceipt sets r.Old. Unless this is a preview, it also removes the temporary files of a run that was cut short.
func (r *runner) loadReceipt() error {
	p := r.installer
	journal, interrupted, err := p.Store().Load()
	if err != nil {
		return err
	}
	r.Old = journal.Receipt
	r.Interrupted = interrupted
	if interrupted || r.request.Action == Uninstall {
		r.Old.Records = plan.WithoutOriginals(r.Old, p.Own().Kept())
	}
	if err := r.steps.vetReceipt(r.Old); err != nil {
		return err
	}
	if r.request.DryRun {
		return nil
	}
	return apply.Recover(p.Store(), journal.Staged)
}

func (r *runner) install(report func(*Outcome) error) (err error) {
	if r.request.Action == Sync && !r.Old.Installed() {
		if !r.request.InstallIfMissing {
			failure := fault.From(ErrNotInstalled).Try("Run %s first.", r.scope.Command("install"))
			return errors.Join(failure, r.removeUnusedOwn())
		}
		r.request.Action = Install
	}
	r.Choices, err = r.installer.choose(r.request, r.Old.Choices)
	if err != nil {
		return err
	}
	if err := r.steps.chooseHarnesses(r); err != nil {
		return err
	}
	cleanUp, err := r.openStore()
	if err != nil {
		return err
	}
	defer cleanUp()

	err = r.installSource()
	if _, partial := errors.AsType[*apply.PartialError](err); partial {
		return err // Some links may lead to the new snapshot by now, so it stays.
	}
	if err != nil {
		return errors.Join(inSource(err, r.Choices.Source, r.Tree), r.sources.Discard(r.Tree), r.removeUnusedOwn())
	}
	if r.request.DryRun {
		return errors.Join(report(r.Outcome), r.sources.Discard(r.Tree))
	}
	if err := r.pruneSources(); err != nil {
		r.note(harness.Info, "An old snapshot could not be dropped, which the next run tries again: %v", err)
	}
	return report(r.Outcome)
}

func (r *runner) installSource() error {
	if err := r.openSource(); err != nil {
		return err
	}
	if r.WhyNoPin != "" {
		return r.compareWithReceipt()
	}
	if err := r.readSource(); err != nil {
		return err
	}
	return r.planAndApply(r.planInstall)
}

// planAndApply starts over when a file has changed between the two.
func (r *runner) planAndApply(makePlan func() error) error {
	for attempt := 1; ; attempt++ {
		err := makePlan()
		if err != nil {
			return err
		}
		if r.request.DryRun {
			return nil
		}
		if attempt == 1 && r.Review != nil {
			if err := r.installer.Consent(r.Outcome); err != nil {
				return err
			}
		}
		r.Backup, err = apply.Apply(apply.Run{
			Plan:    r.Plan,
			Old:     r.Old,
			Store:   r.scope.Store(),
			Own:     r.scope.Own(),
			Command: strings.TrimSpace(string(r.request.Action) + " " + r.Choices.Profile),
		})
		if !errors.Is(err, apply.ErrChanged) || attempt == maxPlans {
			return err
		}
		// Whatever could not be undone is in the journal.
		if err := r.start(); err != nil {
			return err
		}
	}
}

// removeUnusedOwn takes away playbook's folder, if a run made it and then came to nothing.
func (r *runner) removeUnusedOwn() error {
	own := r.scope.Own()
	switch {
	case r.request.DryRun:
		return nil
	case r.Old.Installed() && r.hadOwn: // It belongs to the install that is there.
		return nil
	case fsutil.Exists(own.Policy()) || fsutil.Exists(own.Journal()): // There is an install without its receipt.
		return nil
	case r.Old.Installed() || !r.Old.Empty(): // a project's fresh clone, or what is left of an uninstall
		return apply.RemoveOwnIfEmpty(own, false)
	}
	return apply.ClearOwn(own, false) // Nothing was ever installed.
}
