package harness

import (
	"fmt"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// Run is what all harnesses of one run are given.
type Run struct {
	Playbook *content.Playbook
	Records  []receipt.Record // of the install so far
	// AllRecords also has the retired records, for what an older copy of a file may have brought back.
	AllRecords []receipt.Record
	Block      edit.Block      // the markers of this install
	Parts      []claim.Part    // to install
	Options    map[string]bool // by flag
	// Interrupted means that the last run was cut short, so Records may list what it never wrote.
	Interrupted bool
	// SetAside is what this run sets aside, which is then in nobody's way.
	SetAside []claim.SetAside
	// ReturningRules has the text of the user's that this run gives back, by the path of its file.
	ReturningRules map[string]string
	// UserSkillsAfter has each skill that this run takes from the user or gives back, by its path.
	// The value says whether a skill of the user's is there afterwards.
	UserSkillsAfter map[string]bool
	// Exported lists the variables that the user's own shell is known to set. Installers add to it.
	Exported []string
	// Preview is what the file at path would hold after a run with these claims.
	Preview func(claims []claim.Claim, path string) ([]byte, error)
	// WhyRefused, if set, says why nothing may be written at a resolved path, or returns "".
	WhyRefused func(path string) string

	exposed map[string]bool
	paths   fsutil.Resolver
	blocks  map[string]RulesForm // claimed so far, by resolved path
}

// Setup gathers one harness's claims, and what the user should be told about them.
type Setup struct {
	*Run
	Location
	Identity Identity
	Claims   []claim.Claim
	Notes    []Note
}

// NoteKind decides where a note goes in the output.
type NoteKind string

// The kinds of note.
const (
	Skipped NoteKind = "skipped" // something of the repo's that the harness does not get
	Info    NoteKind = "info"
	Next    NoteKind = "next" // something for the user to do
)

// Note is one line for the user.
type Note struct {
	Kind  NoteKind `json:"kind"`
	Owner string   `json:"owner,omitempty"`
	Text  string   `json:"text"`
	// Always repeats the note even when the run changes nothing.
	Always bool `json:"-"`
	// OnlyIfChanged holds the note back unless the run adds or updates one of these parts for its owner.
	OnlyIfChanged []claim.Part `json:"-"`
}

// StartOver forgets the answers so far, for another pass over the harnesses with another SetAside.
func (r *Run) StartOver() {
	r.blocks = nil
	r.exposed = nil
}

// SetsAside reports whether this run sets aside the file, link or folder at path.
func (r *Run) SetsAside(path string) bool {
	return slices.ContainsFunc(r.SetAside, func(aside claim.SetAside) bool {
		return aside.Kind == claim.Entry && aside.Path == path
	})
}

// Refuses reports whether nothing may be written where path leads.
func (r *Run) Refuses(path string) bool {
	return r.WhyRefused != nil && r.WhyRefused(r.paths.Real(path)) != ""
}

// Gather runs an adapter's installers.
func Gather(adapter Adapter, at Location, run *Run) (*Setup, error) {
	s := &Setup{Run: run, Location: at, Identity: adapter.Identity}
	for _, part := range run.Parts {
		target := adapter.Parts[part]
		if target.installsAt(at) {
			if err := target.Install(s); err != nil {
				return nil, err
			}
		} else if !target.Inherited && s.misses(part) {
			s.Skip(string(part), "it has no place for them")
		}
	}
	if adapter.Finish != nil {
		return s, adapter.Finish(s)
	}
	return s, nil
}

func (t Target) installsAt(at Location) bool {
	return t.Install != nil && (t.Places == nil || len(t.Places(at)) > 0)
}

// misses reports whether the user should hear that the harness has no place for a part.
// An add-on is there for one part only, and instincts are reported once for all harnesses.
func (s *Setup) misses(part claim.Part) bool {
	return !s.Identity.IsAddOn() && part != claim.Instincts && s.Playbook.Offers(part, s.Identity.Name)
}

// Wants reports whether a part is being installed.
func (s *Setup) Wants(part claim.Part) bool { return slices.Contains(s.Parts, part) }

// Skip tells the user what the harness does not get, and why.
func (s *Setup) Skip(what, why string, args ...any) {
	s.Note(Note{Kind: Skipped, Text: what + ": " + fmt.Sprintf(why, args...)})
}

// Inform tells the user something that needs no action.
func (s *Setup) Inform(format string, args ...any) {
	s.Note(Note{Kind: Info, Text: fmt.Sprintf(format, args...)})
}

// Note tells the user something about this harness.
func (s *Setup) Note(note Note) {
	note.Owner = s.Identity.Name
	s.Notes = append(s.Notes, note)
}

// Recorded reports whether an earlier run recorded the claim's value anywhere in its file.
func (s *Setup) Recorded(c claim.Claim) bool {
	fingerprint := c.Fingerprint()
	return slices.ContainsFunc(s.Records, func(r receipt.Record) bool {
		return r.Path == c.Path && r.Fingerprint == fingerprint
	})
}

// Record returns what the receipt holds for a slot.
func (s *Setup) Record(slot claim.Slot) (record receipt.Record, found bool) {
	for _, r := range s.Records {
		if sameSlot(r.Slot, slot) {
			return r, true
		}
	}
	return record, false
}

func sameSlot(a, b claim.Slot) bool { return a.Path == b.Path && a.Address() == b.Address() }

// Delivers reports whether the harness gets the rules, or the repo's item of this name.
func (s *Setup) Delivers(part claim.Part, name string) bool {
	return slices.ContainsFunc(s.Claims, func(c claim.Claim) bool {
		if c.Part == claim.Rules && part == claim.Rules {
			lacksPrivateRules := isBlock(c, InlinedRules) && c.Text != s.Playbook.Rules
			return !lacksPrivateRules
		}
		return c.Installs(part, name)
	})
}

// HookNames lists the repo's hooks that are meant for this harness.
func (s *Setup) HookNames() []string {
	return slices.DeleteFunc(content.Names(s.Playbook.Hooks), func(name string) bool {
		return !content.MeantFor(s.Playbook.Hooks[name].Harnesses, s.Identity.Name)
	})
}

// ServerNames lists the repo's MCP servers that are meant for this harness.
func (s *Setup) ServerNames() []string {
	return slices.DeleteFunc(content.Names(s.Playbook.MCP), func(name string) bool {
		return !content.MeantFor(s.Playbook.MCP[name].Harnesses, s.Identity.Name)
	})
}
