package doctor

import (
	"maps"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/install"
	"playbook/internal/plan"
	"playbook/internal/receipt"
)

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

// staleBinary is the Detail of a pending change to the binary that hooks call.
const staleBinary = "replace another version"

// identity matches a record with the changes and the drift that concern it.
type identity struct {
	path string
	claim.Origin
}

func identify(path string, origin claim.Origin) identity {
	if origin.Item == "" {
		// A permission rule or a guard entry is no item, and a change has no slot, so only the label tells them apart.
		return identity{path, claim.Origin{Label: origin.Label}}
	}
	return identity{path, claim.Origin{Part: origin.Part, Item: origin.Item}}
}

// comparePlan reads the drift off the plan of the next sync.
func (s *Status) comparePlan(next *plan.Plan, scope harness.Scope) {
	recorded := map[identity]bool{}
	for _, record := range s.receipt.Live() {
		recorded[identify(record.Path, record.Origin)] = true
	}
	// A hook whose command changed in the repo is removed and added again, so it has not gone missing.
	for _, change := range next.Changes {
		if change.Verb == plan.Remove {
			delete(recorded, identify(change.Path, change.Origin))
		}
	}
	for _, change := range next.Changes {
		if change.Incidental {
			continue
		}
		drift := Drift{Origin: change.Origin, State: Pending, Path: change.Path}
		switch {
		case change.Verb == plan.Add && recorded[identify(change.Path, change.Origin)]:
			drift.State = Missing
		case change.Path == scope.Generated().Binary():
			drift.Detail = staleBinary
		default:
			drift.Detail = string(change.Verb)
		}
		s.Drift = append(s.Drift, drift)
	}
	for _, kept := range next.LeftAlone {
		drift := Drift{Origin: kept.Origin, State: Kept, Path: kept.Path, Detail: kept.Reason}
		if kept.Edited {
			drift.State = Edited
			drift.Detail = ""
		} else if kept.Unsure {
			drift.State = Left
		}
		s.Drift = append(s.Drift, drift)
	}
}

// compareRecords finds the drift without a plan. It compares the receipt with the disk a file at a time, so that
// neither a bad file nor the rules repo can stop it.
func (s *Status) compareRecords(p *install.Installer) {
	var places []claim.Place
	for _, adapter := range p.Adapters {
		places = append(places, adapter.Places(p.Locate(adapter, s.receipt.Choices))...)
	}
	byPath := map[string][]receipt.Record{}
	for _, record := range s.receipt.Live() {
		byPath[record.Path] = append(byPath[record.Path], record)
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		place := placeAt(places, path)
		if place.Expires {
			continue // Only a plan can tell what the harness did there from drift.
		}
		differing, err := p.Verify(s.receipt.Choices, byPath[path])
		if err != nil {
			finding := harness.Broken.Finding(harness.Unreadable, fault.From(err).In(path))
			finding.Fix = strings.TrimSpace(finding.Fix + " " + place.Hint)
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

// placeAt returns the place with this path, or the zero one.
func placeAt(places []claim.Place, path string) claim.Place {
	for _, place := range places {
		if place.Path == path {
			return place
		}
	}
	return claim.Place{}
}

// InPlace counts what was installed for a harness and is still there.
func (s *Status) InPlace(owner string) (count int) {
	for _, record := range s.receipt.Live() {
		if record.Owner == owner {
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
	gone := map[identity]bool{}
	for _, drift := range s.Drift {
		if drift.State == Missing || drift.State == Kept {
			gone[identify(drift.Path, drift.Origin)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(s.receipt.Live()), func(record receipt.Record) bool {
		return gone[identify(record.Path, record.Origin)]
	})
}

// SyncAdds reports whether the next sync puts something in place that is not there now.
func (s *Status) SyncAdds() bool {
	return slices.ContainsFunc(s.Drift, func(drift Drift) bool {
		return drift.State == Missing || drift.Detail == string(plan.Add)
	})
}
