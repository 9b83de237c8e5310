// Package target holds the installers that adapters share. Each is a small type that says, as data, how a harness
// takes one part: where its files go, and in which form. The installer, the places and the checks for doctor all
// follow from that data.
//
// A new kind of content is one more file here, with a type that implements Row.
package target

import (
	"playbook/internal/claim"
	"playbook/internal/harness"
)

// Table says how a harness takes each part.
type Table map[claim.Part]Row

// Row is how a harness takes one part.
type Row interface{ Target() harness.Target }

// Parts is the table as harness.Adapter holds it.
func (t Table) Parts() map[claim.Part]harness.Target {
	parts := make(map[claim.Part]harness.Target, len(t))
	for part, row := range t {
		parts[part] = row.Target()
	}
	return parts
}

// Custom is a row that no other type here describes.
type Custom harness.Target

// Target implements Row.
func (c Custom) Target() harness.Target { return harness.Target(c) }

// ByScope is an installer for a harness that behaves otherwise from one scope to the next.
// It needs a function for each scope in which the row has a place.
type ByScope struct{ User, Project, Plugin harness.InstallFunc }

// Install runs the function for the setup's scope.
func (b ByScope) Install(s *harness.Setup) error {
	return pick(s.Kind, b.User, b.Project, b.Plugin)(s)
}

func pick[T any](scope harness.ScopeKind, user, project, plugin T) T {
	switch scope {
	case harness.ProjectScope:
		return project
	case harness.PluginScope:
		return plugin
	default:
		return user
	}
}
