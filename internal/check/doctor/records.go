package doctor

import (
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/install"
	"playbook/internal/plan"
	"playbook/internal/receipt"
)

// compareRecords holds the receipt against the disk, a file at a time, so that neither a bad file nor the rules repo can stop it.
func (s *Status) compareRecords(p *install.Pipeline) {
	byPath := map[string][]receipt.Record{}
	for _, record := range s.receipt.Records {
		// Instincts are moved and promoted by their harness, which only a plan can tell from drift.
		if !record.Retired && record.Part != claim.Instincts {
			byPath[record.Path] = append(byPath[record.Path], record)
		}
	}
	for _, path := range content.Names(byPath) {
		differing, err := p.Verify(s.receipt.Choices, byPath[path])
		if err != nil {
			failure := fault.From(err).In(path)
			finding := harness.Broken.Finding(harness.Unreadable, failure.Try("%s", strings.TrimSpace(failure.Hint+" "+s.hintFor(p, path))))
			finding.Owner = byPath[path][0].Owner
			s.Trouble = append(s.Trouble, finding)
		}
		for _, kept := range differing {
			if kept.Reason == plan.Missing {
				s.Drift = append(s.Drift, Drift{Origin: kept.Origin, State: Missing, Path: kept.Path})
			} else if path != p.Generated().Binary() {
				s.Drift = append(s.Drift, Drift{Origin: kept.Origin, State: Edited, Path: kept.Path})
			}
		}
	}
	s.Drift = slices.Compact(s.Drift) // A folder that leads out of bounds is named for each entry in it.
}

// hintFor says what an unreadable file means to its harness.
func (s *Status) hintFor(p *install.Pipeline, path string) string {
	for _, adapter := range p.Adapters {
		places := adapter.Places(p.Locate(adapter, s.receipt.Choices))
		if i := slices.IndexFunc(places, func(place claim.Place) bool { return place.Path == path }); i >= 0 {
			return places[i].Hint
		}
	}
	return ""
}
