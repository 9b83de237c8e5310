// Package harness is the contract between playbook and its adapters. A harness is a coding agent's program, such as
// Claude Code. Its Adapter is a table that says what it takes and where, and a Scope says whom an install is for.
package harness

import (
	"slices"

	"playbook/hooks"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/machine"
)

// Adapter describes one harness. Only Identity, Dir and Parts are required.
type Adapter struct {
	Identity
	// Dir is the harness's user-level folder in this environment, whether or not it exists.
	Dir func(machine.Machine) string
	// Parts says where each part goes. A part that the rules repo has and Parts lacks is reported as skipped.
	Parts map[claim.Part]Target

	// Finish runs after the installers of the parts.
	Finish InstallFunc
	// Events lists the hook events that it has, as playbook.toml spells them.
	Events []string
	// Table is the zero value of its own table in playbook.toml.
	Table   any
	Options []Option

	// Dialect is how it calls the guards.
	Dialect *Dialect
	// Controls names the files and programs that can switch the guards off.
	Controls func() hooks.Controls
	// EnvFiles lists the files that may give hooks their variables in a session in dir, strongest first.
	// They need not exist.
	EnvFiles func(m machine.Machine, dir string) []EnvFile

	// Check looks for the ways in which the harness fails without a word, beyond those that its targets know.
	// It writes nothing, and turns a file that it cannot read into a finding.
	Check func(*Inspection)
	// CheckRepo returns what the harness would not load, beyond what its installers report as skipped.
	CheckRepo func(*content.Playbook) []Finding
	// OwnRules lists the files that it reads instead of the AGENTS.md in the same folder.
	OwnRules []OwnRules

	// ReadUserItems adds to the inventory what the user has put in the harness, for init and take-over.
	ReadUserItems func(*Inventory) error
	// PluginSwitches lists the values that switch a plugin on. The last step of each key is NAME@MARKETPLACE.
	PluginSwitches func(Location) []claim.Slot
	// Plugin returns the adapter that lays a profile out as a plugin. Its notes of kind Next say how to install it.
	Plugin      func(Plugin) Adapter
	Transcripts *Transcripts
	// Timers reaches the harness's scheduler at an address that an earlier Timers gave, or with "" at the usual one.
	Timers func(m machine.Machine, address string) Timers
}

// Identity is how a harness is named and found.
type Identity struct {
	Name     string // on the command line and in playbook.toml
	Title    string // in output
	Program  string // its binary on the PATH
	Variable string // moves its folder
	Default  bool   // set up when no harness is found
	// ProjectVariable tells a hook the session's folder, where hooks may be started in another.
	ProjectVariable string
	// An add-on is set up along with the harness named Host, if the file Marker is in its folder.
	Host, Marker string
}

// IsAddOn reports whether this is an add-on to a harness, which the user cannot choose by name.
func (i Identity) IsAddOn() bool { return i.Host != "" }

// Target is how a harness takes one part.
type Target struct {
	Install InstallFunc
	// Places lists everywhere that Install may put a claim. If it lists nothing, the part is reported as skipped.
	// If it is nil, Install runs in every scope.
	Places func(Location) []claim.Place
	// Check is what doctor verifies about the part, after Adapter.Check. It may be nil.
	Check func(*Inspection)
	// Inherited stands in for the rest where the part arrives through another harness, which this one runs.
	Inherited bool
}

// InstallFunc adds one part's claims to a setup. It reads what it needs, and never writes.
type InstallFunc func(*Setup) error

// Option is a flag of install, sync and diff that only one harness understands. It holds for one run.
type Option struct{ Flag, Usage string }

// Takes reports whether the harness has a place for a part.
func (a Adapter) Takes(part claim.Part) bool {
	_, listed := a.Parts[part]
	return listed
}

// Places lists everywhere that the adapter may put a claim. A file or folder that several parts share is listed once.
func (a Adapter) Places(at Location) []claim.Place {
	var all []claim.Place
	for _, part := range claim.Parts() {
		if target := a.Parts[part]; target.Places != nil {
			all = append(all, target.Places(at)...)
		}
	}
	order := []claim.Kind{claim.Block, claim.Entry, claim.Value, claim.Element}
	places := withoutRepeats(all)
	slices.SortStableFunc(places, func(first, second claim.Place) int {
		return slices.Index(order, first.Kind) - slices.Index(order, second.Kind)
	})
	return places
}

// withoutRepeats keeps one place for each path. A place for elements wins, since it holds values too.
func withoutRepeats(all []claim.Place) (places []claim.Place) {
	for _, place := range all {
		i := slices.IndexFunc(places, func(listed claim.Place) bool { return listed.Path == place.Path })
		if i < 0 {
			places = append(places, place)
		} else if place.Kind == claim.Element {
			places[i] = place
		}
	}
	return places
}

// Inspect runs the adapter's checks for doctor.
func (a Adapter) Inspect(in *Inspection) {
	if a.Check != nil {
		a.Check(in)
	}
	for _, part := range claim.Parts() {
		if target := a.Parts[part]; target.Check != nil {
			target.Check(in)
		}
	}
}

// Plugin describes the plugin to make.
type Plugin struct {
	Name        string // as the user chose it, or empty
	DefaultName string // for a folder that holds no plugin yet
	Description string
}
