// Package doctor looks at an install and says whether it works. It writes nothing of the user's, and uses no network.
package doctor

import (
	"slices"

	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/install"
	"playbook/internal/plan"
	"playbook/internal/receipt"
	"playbook/internal/source"
)

// Status is an install, and how far the disk has moved from it.
type Status struct {
	Installed bool        `json:"installed"`
	Source    source.Spec `json:"source,omitzero"`
	Commit    string      `json:"commit,omitempty"`
	Profile   string      `json:"profile,omitempty"`
	Harnesses []string    `json:"harnesses"`
	Drift     []Drift     `json:"drift"`
	// Trouble is what keeps the drift from being known in full.
	Trouble []harness.Finding `json:"trouble"`

	receipt receipt.Receipt
	damaged bool
	sourced *install.Outcome // of a dry run, unless that failed
}

// Drift is one difference between the disk and what the rules repo asks for.
type Drift struct {
	claim.Origin
	State  State  `json:"state"`
	Path   string `json:"path"`
	Detail string `json:"detail,omitempty"`
}

// State is the kind of a difference.
type State string

// The states.
const (
	Missing State = "missing" // installed, and gone since
	Edited  State = "edited"  // installed, and changed since
	Pending State = "pending" // the next sync changes it
	Left    State = "left"    // no longer in the rules repo, and not removed since it may be the user's
	Kept    State = "kept"    // never installed, since something of the user's is there
)

// Look reads the receipt, and compares it with the disk and with the rules at the installed commit.
func Look(p *install.Pipeline) *Status {
	s := &Status{Harnesses: []string{}, Drift: []Drift{}, Trouble: []harness.Finding{}}
	at := p.Scope
	var outcome *install.Outcome
	request := install.Request{Action: install.Sync, DryRun: true, Offline: true, Pinned: true, OrReceipt: p.Shared()}
	planErr := asInstalled(p).Run(request, func(o *install.Outcome) error {
		if o.Unpinned == "" {
			outcome = o
		}
		return nil
	})
	var interrupted bool
	var err error
	if outcome != nil {
		s.receipt, interrupted, s.sourced = outcome.Old, outcome.Interrupted, outcome
	} else if s.receipt, interrupted, err = p.Receipt(); err != nil {
		s.receipt, s.damaged = receipt.Receipt{}, true
		s.note(harness.Broken, "receipt", fault.From(err))
	}
	if s.Installed = s.receipt.Installed(); !s.Installed {
		s.noteLeftovers(at)
		return s
	}
	s.Source, s.Commit, s.Profile = s.receipt.Source, s.receipt.Commit, s.receipt.Profile
	for _, adapter := range p.Adapters {
		if _, chosen := s.receipt.Folders[adapter.Name]; chosen {
			s.Harnesses = append(s.Harnesses, adapter.Name)
		}
	}
	if interrupted {
		s.note(harness.Broken, "interrupted", fault.New("the last run was cut short").In(p.Store().Journal).
			Try("Run that command again, or %s.", at.Command("sync")))
	}
	if outcome != nil {
		s.compare(outcome.Plan, p.Scope)
		return s
	}
	s.compareRecords(p)
	// A project holds all that it needs, whatever has become of its source.
	level := harness.Broken
	if p.Shared() {
		level = harness.Warning
	}
	if planErr != nil {
		s.note(level, "sync-fails", fault.From(planErr))
	}
	return s
}

// noteLeftovers names the files that hold playbook's entries though nothing is installed: a restore brought them back,
// or an uninstall could not edit them.
func (s *Status) noteLeftovers(at harness.Scope) {
	for _, record := range s.receipt.Live() {
		if record.Owner != "" && fsutil.Exists(record.Path) {
			failure := fault.New("may still hold playbook's entries").In(record.Path)
			s.note(harness.Warning, "leftover", failure.Try("Run %s.", at.Command("uninstall")))
		}
	}
}

// asInstalled keeps a variable that holds for one run from showing as drift.
func asInstalled(p *install.Pipeline) *install.Pipeline {
	plain := *p
	plain.Machine.Getenv = func(name string) string {
		if name == "PLAYBOOK_NO_HOOKS" {
			return ""
		}
		return p.Machine.Getenv(name)
	}
	return &plain
}

// note keeps one trouble for each file.
func (s *Status) note(level harness.Level, check string, failure *fault.Error) {
	if !names(s.Trouble, failure.File) {
		s.Trouble = append(s.Trouble, level.Finding(check, failure))
	}
}

func names(findings []harness.Finding, file string) bool {
	for _, finding := range findings {
		if finding.File == file && file != "" {
			return true
		}
	}
	return false
}

// item is what a record and a difference have in common.
type item struct{ path, label string }

// compare reads the drift off a plan.
func (s *Status) compare(next *plan.Plan, scope harness.Scope) {
	recorded := map[item]bool{}
	for _, record := range s.receipt.Records {
		recorded[item{record.Path, record.Label}] = recorded[item{record.Path, record.Label}] || !record.Retired
	}
	// A hook whose command changed in the repo is removed and added under one label.
	for _, change := range next.Changes {
		if change.Verb == plan.Remove {
			delete(recorded, item{change.Path, change.Label})
		}
	}
	for _, change := range next.Changes {
		if change.Incidental {
			continue
		}
		drift := Drift{Origin: change.Origin, State: Pending, Path: change.Path, Detail: string(change.Verb)}
		if change.Verb == plan.Add && recorded[item{change.Path, change.Label}] {
			drift.State, drift.Detail = Missing, ""
		} else if change.Path == scope.Generated().Binary() {
			drift.Detail = staleBinary
		}
		s.Drift = append(s.Drift, drift)
	}
	for _, kept := range next.Kept {
		drift := Drift{Origin: kept.Origin, State: Kept, Path: kept.Path, Detail: kept.Reason}
		if kept.Edited {
			drift.State, drift.Detail = Edited, ""
		} else if kept.Unsure {
			drift.State = Left
		}
		s.Drift = append(s.Drift, drift)
	}
}

const staleBinary = "replace another version"

// InPlace counts what was installed for a harness and is still there.
func (s *Status) InPlace(owner string) (count int) {
	for _, record := range s.receipt.Records {
		if record.Owner == owner && !record.Retired {
			count++
		}
	}
	for _, drift := range s.Drift {
		if drift.Owner == owner && (drift.State == Missing || drift.State == Edited) {
			count--
		}
	}
	return count
}

// Present lists the records whose slots hold something of playbook's, edited or not.
func (s *Status) Present() []receipt.Record {
	gone := map[item]bool{}
	for _, drift := range s.Drift {
		if drift.State == Missing || drift.State == Kept {
			gone[item{drift.Path, drift.Label}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(s.receipt.Records), func(r receipt.Record) bool { return r.Retired || gone[item{r.Path, r.Label}] })
}

// SyncAdds reports whether the next sync puts something in place that is not there now.
func (s *Status) SyncAdds() bool {
	return slices.ContainsFunc(s.Drift, func(d Drift) bool { return d.State == Missing || d.Detail == string(plan.Add) })
}
