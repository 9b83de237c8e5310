package doctor

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/git"
	"playbook/internal/harness"
	"playbook/internal/install"
)

// Report is all that doctor found.
type Report struct {
	*Status
	Findings []harness.Finding `json:"findings"`
	Calls    []Call            `json:"guard_calls"`
	// DisabledGuards are left out by the rules repo itself, which is no finding.
	DisabledGuards []string `json:"disabled_guards,omitempty"`
}

type examination struct {
	*install.Pipeline
	*Report
	at              harness.Scope
	workDir, around string
}

// Examine runs every check, as seen from workDir.
func Examine(p *install.Pipeline, workDir string) *Report {
	e := &examination{
		Pipeline: p, Report: &Report{Status: Look(p), Findings: []harness.Finding{}, Calls: []Call{}},
		at: p.Scope, workDir: fsutil.Real(workDir),
	}
	if found, inside := git.Find(e.workDir); inside {
		e.around = found.Root
	}
	if !e.Installed && !e.damaged {
		e.report(harness.Broken, "not-installed", "", fault.From(install.ErrNotInstalled).Try("Run %s.%s", e.at.Command("install"), OtherScope(p, workDir)))
		return e.Report
	}
	e.inspectHarnesses()
	e.Findings = slices.DeleteFunc(e.Findings, func(f harness.Finding) bool {
		return f.Check == harness.Unreadable && slices.ContainsFunc(e.Trouble, func(trouble harness.Finding) bool { return trouble.File == f.File })
	})
	// An adapter knows best what a bad file means to its harness.
	for _, trouble := range e.Trouble {
		if !slices.ContainsFunc(e.Findings, func(f harness.Finding) bool { return f.File == trouble.File && f.Check == harness.Ignored }) {
			e.Findings = append(e.Findings, trouble)
		}
	}
	e.checkDrift()
	e.checkLinks()
	e.checkScripts()
	e.checkGuards()
	for i := range e.Findings {
		e.Findings[i].Fix = cmp.Or(e.Findings[i].Fix, "Correct that, and run "+e.at.Command("sync")+".")
	}
	harness.SortFindings(e.Findings)
	return e.Report
}

func (e *examination) report(level harness.Level, check, owner string, failure *fault.Error) {
	finding := level.Finding(check, failure)
	if finding.Owner = owner; !slices.Contains(e.Findings, finding) {
		e.Findings = append(e.Findings, finding)
	}
}

// chosen lists the harnesses that are set up. With no receipt to say, it is those that have a folder.
func (e *examination) chosen() []harness.Adapter {
	return slices.DeleteFunc(slices.Clone(e.Adapters), func(adapter harness.Adapter) bool {
		identity := adapter.Identity
		return !slices.Contains(e.Harnesses, identity.Name) && (!e.damaged || identity.IsAddOn() || !fsutil.Exists(adapter.Dir(e.Machine)))
	})
}

func (e *examination) inspectHarnesses() {
	adapters := e.chosen()
	inspections := make([]*harness.Inspection, len(adapters))
	calls := make([][]Call, len(adapters))
	var group sync.WaitGroup
	for i, adapter := range adapters {
		group.Go(func() {
			inspections[i] = e.inspect(adapter)
			calls[i] = callGuards(inspections[i])
		})
	}
	group.Wait()
	for i, in := range inspections {
		e.Findings, e.Calls = append(e.Findings, in.Findings...), append(e.Calls, calls[i]...)
	}
}

func (e *examination) inspect(adapter harness.Adapter) *harness.Inspection {
	in := &harness.Inspection{
		Location: e.Locate(adapter, e.receipt.Choices), Identity: adapter.Identity, Block: e.Block(),
		WorkDir: e.workDir, Around: e.around,
	}
	for _, record := range e.receipt.Live() {
		if record.Owner == in.Identity.Name {
			in.Records = append(in.Records, record)
		}
	}
	if now := adapter.Dir(e.Machine); fsutil.Real(now) != fsutil.Real(in.Dir) {
		in.Report(harness.Warning, "other-folder", fault.New("started from this shell, %s reads %s, where nothing is installed", in.Identity.Title, in.Show(now)).
			In(in.Dir).Try("Set %s to the installed folder, or give the other an install of its own with a second PLAYBOOK_HOME.", cmp.Or(in.Identity.Variable, "its variable")))
	}
	checkHidden(adapter, in)
	adapter.Inspect(in)
	return in
}

// checkHidden finds the project's files that a harness reads instead of its AGENTS.md.
func checkHidden(adapter harness.Adapter, in *harness.Inspection) {
	for _, scope := range in.Scopes()[1:] {
		shared := filepath.Join(scope.Top, "AGENTS.md")
		theirs, ours := harness.SplitRules(shared)
		for _, own := range harness.HidingRules(adapter, scope.Top, in.Machine.Home) {
			// Nothing is lost where AGENTS.md holds only playbook's block, and the other file has one too.
			if _, alsoOurs := harness.SplitRules(filepath.Join(scope.Top, own.Path)); !theirs && (!ours || alsoOurs) {
				continue
			}
			in.Report(in.LevelOf(shared), "rules-hidden", fault.New("%s reads this file instead of the project's AGENTS.md", in.Identity.Title).
				In(filepath.Join(scope.Top, own.Path)).Try("To have both read, %s.", own.Remedy()))
		}
	}
}
