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
	// EverRecorded also has the retired records, for what an older copy of a file may have brought back.
	EverRecorded []receipt.Record
	Block        edit.Block      // the markers of this install
	Parts        []claim.Part    // to install
	Options      map[string]bool // by flag
	// Interrupted means that the last run was cut short, so Records may list what it never wrote.
	Interrupted bool
	// Evictions is what this run sets aside, which is then in nobody's way.
	Evictions []claim.Eviction
	// ReturningRules has the text of the user's that this run gives back, by the path of its file.
	ReturningRules map[string]string
	// Swapped lists the skills that this run takes from the user or gives back, and whether one of theirs is then there.
	Swapped map[string]bool
	// Exported lists the variables that the user's own shell is known to set. Installers add to it.
	Exported []string
	// Preview is what the file at path would hold after a run with these claims.
	Preview func(claims []claim.Claim, path string) ([]byte, error)
	// Fence, if set, says why nothing may be written at a resolved path, or returns "".
	Fence func(path string) string

	exposed map[string]bool
	paths   fsutil.Resolver
	blocks  map[string]int // the rank of the rules block that is claimed so far, by resolved path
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
	// Standing repeats the note even when the run changes nothing.
	Standing bool `json:"-"`
	// After holds the note back unless the run adds or updates one of these parts for its owner.
	After []claim.Part `json:"-"`
}

// StartOver forgets the claims made so far, for another pass over the harnesses.
func (s *Run) StartOver() { s.blocks = nil }

// Gather runs an adapter's installers.
func Gather(adapter Adapter, at Location, run *Run) (*Setup, error) {
	s := &Setup{Run: run, Location: at, Identity: adapter.Identity}
	for _, part := range run.Parts {
		target, taken := adapter.Parts[part]
		switch {
		case target.Install != nil:
			if err := target.Install(s); err != nil {
				return nil, err
			}
		case !taken && s.misses(part):
			s.Skip(string(part), "it has no place for them")
		}
	}
	if adapter.Finish != nil {
		return s, adapter.Finish(s)
	}
	return s, nil
}

// misses reports whether the user should hear that the harness has no place for a part.
// An add-on is there for one part only, and instincts are reported once for all harnesses.
func (s *Setup) misses(part claim.Part) bool {
	return !s.Identity.IsAddOn() && part != claim.Instincts && s.offered(part)
}

// offered reports whether the rules repo has something of a part for this harness.
func (s *Setup) offered(part claim.Part) bool {
	p := s.Playbook
	switch part {
	case claim.Skills:
		return len(p.Skills) > 0
	case claim.Agents:
		return len(p.Agents) > 0
	case claim.Hooks:
		return len(s.HookNames()) > 0
	case claim.MCP:
		return len(s.ServerNames()) > 0
	case claim.Env, claim.Timeouts, claim.Permissions:
		return p.Sets(string(part))
	}
	return true
}

// Wants reports whether a part is being installed.
func (s *Setup) Wants(part claim.Part) bool { return slices.Contains(s.Parts, part) }

// Add makes a claim, unless it would put something from an overlay where git can see it.
func (s *Setup) Add(c claim.Claim) {
	// A file keeps the mode that it was made with, and may come to hold an overlay's text or a harness's tokens.
	c.Confidential = !s.Shared()
	if c.Owner = s.Identity.Name; !c.Private || s.Admits(c.Label, c.Path) {
		s.Claims = append(s.Claims, c)
	}
}

// AddGenerated claims a whole file whose private items have passed Admits. The result is valid until the next claim.
func (s *Setup) AddGenerated(part claim.Part, path, text string, private bool) *claim.Claim {
	file := fsutil.NewFile([]byte(text), 0o666)
	if private {
		file.Mode = 0o600
	}
	s.Add(claim.ForEntry(part, path, file))
	return &s.Claims[len(s.Claims)-1]
}

// ServersMayOmit names the fields, with their values, that make no difference between the servers claimed so far and
// the user's own. The harness's own command for adding a server writes some of them and not others.
func (s *Setup) ServersMayOmit(fields any) {
	for i := range s.Claims {
		if s.Claims[i].Part == claim.MCP {
			s.Claims[i].Omissible = edit.Encode(fields)
		}
	}
}

// Admits reports whether the file at path may hold something from an overlay, and tells the user if not.
func (s *Setup) Admits(what, path string) bool {
	exposed := s.Exposed(path)
	if exposed {
		s.Skip(what, "it comes from an overlay, and git would pick up %s", s.Show(path))
	}
	return !exposed
}

// Skip tells the user what the harness does not get, and why.
func (s *Setup) Skip(what, why string, args ...any) {
	s.Note(Note{Kind: Skipped, Text: what + ": " + fmt.Sprintf(why, args...)})
}

// Note tells the user something about this harness.
func (s *Setup) Note(note Note) {
	note.Owner = s.Identity.Name
	s.Notes = append(s.Notes, note)
}

// noteOwnCode names hooks or servers that come with an item, whatever parts are chosen.
func (s *Setup) noteOwnCode(item, key string) {
	s.Note(Note{Kind: Info, Text: item + " has " + key + " in its frontmatter, which run once it is used"})
}

// Recorded reports whether an earlier run recorded the claim's value anywhere in its file.
func (s *Setup) Recorded(c claim.Claim) bool {
	fingerprint := c.Fingerprint()
	return slices.ContainsFunc(s.Records, func(r receipt.Record) bool { return r.Path == c.Path && r.Fingerprint == fingerprint })
}

// Record returns what the receipt holds for a slot.
func (s *Setup) Record(slot claim.Slot) (record receipt.Record, found bool) {
	for _, r := range s.Records {
		if r.Path == slot.Path && r.Address() == slot.Address() {
			return r, true
		}
	}
	return record, false
}

// UserExports reports whether the user's shell sets a variable that would be installed as claimAs(value).
func (s *Setup) UserExports(name string, claimAs func(value string) claim.Claim) bool {
	if s.Shared() {
		return false // A project must come out the same in every shell.
	}
	if value := s.Machine.Getenv(name); value != "" && !slices.Contains(s.Exported, name) {
		// Run by an agent, playbook sees the value that it installed itself.
		seen := claimAs(value)
		if record, _ := s.Record(seen.Slot); !record.Knows(seen.Fingerprint()) {
			s.Exported = append(s.Exported, name)
		}
	}
	return slices.Contains(s.Exported, name)
}

// targets reports whether a `harnesses` list covers this one.
func (s *Setup) targets(harnesses []string) bool {
	return len(harnesses) == 0 || slices.Contains(harnesses, s.Identity.Name)
}
