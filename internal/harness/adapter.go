// Package harness is the contract between the pipeline and the adapters.
package harness

import (
	"playbook/internal/claim"
	"playbook/internal/machine"
)

// Adapter describes one harness. Further abilities are separate interfaces that it may also implement.
type Adapter interface {
	// Identity names the harness.
	Identity() Identity
	// Dir is the harness's user-level folder in this environment, whether or not it exists.
	Dir(machine.Machine) string
	// Offer says what the harness can take.
	Offer() Offer
	// Places lists everywhere that its installers may put a claim.
	Places(Location) []claim.Place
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

// Offer is what a harness can take. A part that the rules repo has and Parts lacks is reported to the user.
type Offer struct {
	Parts   map[claim.Part]Installer
	Finish  Installer // optional; runs after the parts
	Events  []string  // the hook events that it has, as playbook.toml spells them
	Table   any       // the zero value of its own table in playbook.toml, if it has one
	Options []Option
}

// Installer adds one part's claims to a setup. It reads what it needs, and never writes.
type Installer func(*Setup) error

// Inherited is the installer of a part that reaches the harness through the other harnesses.
func Inherited(*Setup) error { return nil }

// Option is a flag of install, sync and diff that only one harness understands. It holds for one run.
type Option struct{ Flag, Usage string }

// Location is where one harness is set up.
type Location struct {
	Machine  machine.Machine
	Dir      string // the harness's user-level folder
	Explicit bool   // its variable named that folder
	Project  string // the top of the project; empty in user scope
}
