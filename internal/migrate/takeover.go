package migrate

import (
	"cmp"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/plan"
	"playbook/internal/receipt"
	"playbook/internal/source"
)

// Takeover decides what one run sets aside, and what it gives back. The run calls Survey, Decide and Notes in turn.
// Without Survey, it only gives back.
type Takeover struct {
	Home    Home
	Run     *harness.Run
	Old     receipt.Receipt
	Choices receipt.Choices // of this run
	RepoDir string

	Asked       bool // the run has --take-over
	Installing  bool // it is an install, and not a sync
	SourceNamed bool // it has --from

	// CheckoutOverlays is set by Survey, and names the profile's overlays in the rules repo. The receipt keeps the
	// names, so that a later run can tell when the replacements in one have gone.
	CheckoutOverlays []string

	found     predecessors
	originals []harness.UserItem // each under its name in the repo
	changed   []harness.UserItem // originals that were edited after init copied them
}

// PredecessorsProfile is the profile that agent-playbook was last installed with, if the rules repo has it, or "".
func (h Home) PredecessorsProfile(choices receipt.Choices, repoDir string) string {
	var last string
	for _, clone := range h.findPredecessors(choices).clones {
		last = cmp.Or(profileOf(clone), last)
	}
	profiles, _ := content.Profiles(repoDir) // Composing reports the trouble.
	if slices.Contains(profiles, last) {
		return last
	}
	return ""
}

// Survey finds the overlays, and the leftovers and originals that could be set aside.
func (t *Takeover) Survey() error {
	t.CheckoutOverlays = t.findOverlays()
	if !t.Installing && !t.Asked && !t.Run.Interrupted {
		return nil // A plain sync neither sets anything aside, nor offers to.
	}
	t.found = t.Home.findPredecessors(t.Choices)
	if err := t.findOriginals(); err != nil {
		return err
	}
	t.found.leftovers = slices.DeleteFunc(t.found.leftovers, func(l leftover) bool {
		return !slices.Contains(t.Run.Parts, l.Part)
	})
	return nil
}

func (t *Takeover) findOriginals() error {
	if t.Choices.Source.Kind != source.Directory {
		return nil
	}
	list, err := readOriginals(t.RepoDir)
	if err != nil || list.Items == nil {
		return err
	}
	m := t.Home.Scope.Machine
	userItems, err := t.Home.userItems(t.Old, t.found, list.paths(m))
	if err != nil {
		return err
	}
	for _, b := range userItems {
		_, chosen := t.Choices.Folders[b.Owner]
		// The copy of the rules is in one profile's overlay.
		inOtherProfile := b.Part == claim.Rules && list.Profile != t.Choices.Profile
		if !chosen || inOtherProfile {
			continue
		}
		name, unchanged, listed := list.find(m, b)
		if unchanged && b.WhyNotCopied == "" {
			b.Name = name
			t.originals = append(t.originals, b)
		} else if listed && !unchanged {
			t.changed = append(t.changed, b)
		}
	}
	return nil
}

// Decide enters what is set aside and given back in the plan's input, and in t.Run. gather asks the harnesses for
// their claims under t.Run. Claims and what is set aside depend on each other, so it is called until they agree, and its last
// answer is returned.
func (t *Takeover) Decide(in *plan.Input, gather func() ([]*harness.Setup, error)) ([]*harness.Setup, error) {
	in.Receipt.SetAside = t.nameReplacements(in.Receipt.SetAside)
	for {
		in.SetAside = t.toSetAside()
		t.Run.SetAside = in.SetAside
		setups, err := gather()
		if err != nil {
			return nil, err
		}
		// An original stays if its harness would get nothing in its place.
		t.originals = slices.DeleteFunc(t.originals, func(b harness.UserItem) bool {
			return delivering(setups, b.Owner, b.Part, b.Name) == nil
		})
		if len(t.toSetAside()) != len(in.SetAside) {
			continue
		}
		in.PutBack = t.unreplaced(in, setups)
		if len(in.PutBack) == 0 {
			return setups, nil
		}
		// Originals that come back change what the harnesses' files hold.
		t.Run.ReturningRules = returningRules(in.PutBack)
		return gather()
	}
}

// delivering returns a harness's setup if it gets the item, or else nil.
func delivering(setups []*harness.Setup, owner string, part claim.Part, name string) *harness.Setup {
	for _, setup := range setups {
		if setup.Identity.Name == owner && setup.Delivers(part, name) {
			return setup
		}
	}
	return nil
}

func (t *Takeover) toSetAside() []claim.SetAside {
	all := t.found.toSetAside()
	for _, original := range t.originals {
		for _, aside := range original.SetAside {
			aside.ReplacedBy = claim.Replacement{Part: original.Part, Name: original.Name}
			all = append(all, aside)
		}
	}
	return slices.DeleteFunc(all, func(e claim.SetAside) bool { return !t.Asked && !t.resumesAt(e.Path) })
}

// resumesAt reports whether a take-over that was cut short had meant to set aside something at path.
func (t *Takeover) resumesAt(path string) bool {
	return t.Run.Interrupted && slices.ContainsFunc(t.Old.SetAside, func(e receipt.SetAside) bool {
		return fsutil.SamePlace(e.Path, path)
	})
}
