// Package doctor looks at an install and says whether it works. It writes nothing of the user's, and uses no network.
//
// Look gives the status: what is installed, and its drift, which is how the disk differs from what the rules repo asks
// for. Examine adds the findings: each problem that it can see, with its fix.
package doctor

import (
	"cmp"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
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

// examination is one run of the checks.
type examination struct {
	*install.Installer
	*Report
	workDir string
}

// Examine runs every check, as seen from workDir.
func Examine(p *install.Installer, workDir string) *Report {
	e := &examination{
		Installer: p,
		Report:    &Report{Status: ReadStatus(p), Findings: []harness.Finding{}, Calls: []Call{}},
		workDir:   fsutil.Real(workDir),
	}
	if !e.Installed && !e.receiptDamaged {
		failure := fault.From(install.ErrNotInstalled).Try("Run %s.%s", e.Command("install"), OtherScope(p, workDir))
		e.report(harness.Broken, "not-installed", "", failure)
		return e.Report
	}
	e.inspectHarnesses()
	e.addTrouble()
	e.checkDrift()
	e.checkLinks()
	e.checkScripts()
	e.checkGuards()
	for i := range e.Findings {
		e.Findings[i].Fix = cmp.Or(e.Findings[i].Fix, "Correct that, and run "+e.Command("sync")+".")
	}
	harness.SortFindings(e.Findings)
	return e.Report
}

func (e *examination) report(level harness.Level, check, owner string, failure *fault.Error) {
	finding := level.Finding(check, failure)
	finding.Owner = owner
	if !slices.Contains(e.Findings, finding) {
		e.Findings = append(e.Findings, finding)
	}
}

// addTrouble adds the status's trouble to the adapters' findings, so that a bad file is reported once. An adapter that
// says what the file means to its harness wins, and one that only says that it is unreadable loses.
func (e *examination) addTrouble() {
	for _, trouble := range e.Trouble {
		e.Findings = slices.DeleteFunc(e.Findings, func(f harness.Finding) bool {
			return f.File == trouble.File && f.Check == harness.Unreadable
		})
		explained := slices.ContainsFunc(e.Findings, func(f harness.Finding) bool {
			return f.File == trouble.File && f.Check == harness.Ignored
		})
		if !explained {
			e.Findings = append(e.Findings, trouble)
		}
	}
}

// checkDrift gives each difference its fix.
func (e *examination) checkDrift() {
	sync := e.Command("sync")
	for _, drift := range e.Drift {
		what := ""
		if drift.Label != "" {
			what = drift.Label + ": "
		}
		level := harness.Warning
		check := string(drift.State)
		var failure *fault.Error
		switch {
		case drift.State == Missing:
			level = harness.Broken
			failure = fault.New("%sinstalled, and gone since", what).Try("Run %s.", sync)
		case drift.State == Edited:
			failure = fault.New("%schanged since it was installed, so it gets no updates", what).
				Try("Move the change to the rules repo, then run %s.", e.Command("sync --force"))
		case drift.State == Left:
			failure = fault.New("%sno longer in the rules repo, and left in place (%s)", what, drift.Detail).
				Try("Delete it if you do not want it.")
		case drift.State == Kept:
			failure = fault.New("%snot installed (%s)", what, drift.Detail).
				Try("Move yours away and run %s, or leave the item out with `disable`.", sync)
		case drift.Detail == staleBinary:
			check = "stale-binary"
			failure = fault.New("the hooks run another version of playbook than this one").
				Try("Run %s with the version that you want.", sync)
		default:
			failure = fault.New("%sthe next sync will %s it", what, drift.Detail).Try("Run %s.", sync)
		}
		e.report(level, check, drift.Owner, failure.In(drift.Path))
	}
}

// checkScripts finds the installed hooks of the repo's own that cannot start. It runs none of them.
func (e *examination) checkScripts() {
	if e.playbook != nil && slices.Contains(e.Parts(e.receipt.Choices), claim.Hooks) {
		e.Findings = append(e.Findings, harness.CheckScripts(e.playbook, fsutil.Real(e.Repo()))...)
	}
}
