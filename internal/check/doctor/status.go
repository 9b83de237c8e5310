package doctor

import (
	"slices"

	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/install"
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

	receipt        receipt.Receipt
	receiptDamaged bool
	playbook       *content.Playbook // nil if the rules repo could not be read
}

// ReadStatus reads the receipt, and compares it with the disk and with the rules at the installed commit.
func ReadStatus(p *install.Installer) *Status {
	s := &Status{Harnesses: []string{}, Drift: []Drift{}, Trouble: []harness.Finding{}}
	next, syncErr := previewSync(p)
	interrupted := s.loadReceipt(p, next)
	s.Installed = s.receipt.Installed()
	if !s.Installed {
		s.noteLeftovers(p.Scope)
		return s
	}
	s.Source = s.receipt.Source
	s.Commit = s.receipt.Commit
	s.Profile = s.receipt.Profile
	for _, adapter := range p.Adapters {
		if _, chosen := s.receipt.Folders[adapter.Name]; chosen {
			s.Harnesses = append(s.Harnesses, adapter.Name)
		}
	}
	if interrupted {
		s.note(harness.Broken, "interrupted", fault.New("the last run was cut short").In(p.Store().Journal).
			Try("Run that command again, or %s.", p.Command("sync")))
	}
	if next != nil {
		s.playbook = next.Playbook
		s.comparePlan(next.Plan, p.Scope)
		return s
	}
	s.compareRecords(p)
	if syncErr != nil {
		level := harness.Broken
		if !p.Links() {
			level = harness.Warning // Copies work, whatever has become of their source.
		}
		s.note(level, "sync-fails", fault.From(syncErr))
	}
	return s
}

// previewSync plans a sync to the installed commit. The outcome is nil if that fails, or if the commit cannot be had.
func previewSync(p *install.Installer) (next *install.Outcome, err error) {
	// PLAYBOOK_NO_HOOKS holds for one run, so it must not show as drift.
	asInstalled := *p
	asInstalled.Machine.Getenv = func(name string) string {
		if name == "PLAYBOOK_NO_HOOKS" {
			return ""
		}
		return p.Machine.Getenv(name)
	}
	request := install.Request{Action: install.Sync, DryRun: true, Offline: true, Pinned: true, FallBackToReceipt: !p.Links()}
	err = asInstalled.Run(request, func(outcome *install.Outcome) error {
		if outcome.WhyNoPin == "" {
			next = outcome
		}
		return nil
	})
	return next, err
}

// loadReceipt takes the receipt from the preview, or without one from the disk.
func (s *Status) loadReceipt(p *install.Installer, next *install.Outcome) (interrupted bool) {
	if next != nil {
		s.receipt = next.Old
		return next.Interrupted
	}
	stored, interrupted, err := p.Receipt()
	if err != nil {
		s.receiptDamaged = true
		s.note(harness.Broken, "receipt", fault.From(err))
		return false
	}
	s.receipt = stored
	return interrupted
}

// noteLeftovers names the files that hold playbook's entries though nothing is installed: a restore brought them back,
// or an uninstall could not edit them.
func (s *Status) noteLeftovers(scope harness.Scope) {
	for _, record := range s.receipt.Live() {
		if record.Owner != "" && fsutil.Exists(record.Path) {
			failure := fault.New("may still hold playbook's entries").In(record.Path)
			s.note(harness.Warning, "leftover", failure.Try("Run %s.", scope.Command("uninstall")))
		}
	}
}

// note keeps one trouble for each file.
func (s *Status) note(level harness.Level, check string, failure *fault.Error) {
	if !namesFile(s.Trouble, failure.File) {
		s.Trouble = append(s.Trouble, level.Finding(check, failure))
	}
}

func namesFile(findings []harness.Finding, file string) bool {
	return file != "" && slices.ContainsFunc(findings, func(f harness.Finding) bool { return f.File == file })
}

// OtherScope is a sentence about the install of the project around dir, for somebody who looked at their own.
// It is "" if there is none.
func OtherScope(p *install.Installer, dir string) string {
	scope, err := harness.FindProject(p.Machine, dir)
	if err != nil || scope.Kind == p.Kind {
		return ""
	}
	project := *p
	project.Scope = scope
	if stored, _, _ := project.Receipt(); !stored.Installed() {
		return ""
	}
	return " This project has an install of its own: add --project to look at that."
}
