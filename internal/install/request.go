package install

import (
	"cmp"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/receipt"
	"playbook/internal/source"
)

// Action is what a run is for.
type Action string

// Install may change the remembered choices, and Sync keeps them.
const (
	Install   Action = "install"
	Sync      Action = "sync"
	Uninstall Action = "uninstall"
)

// NoProfile is the name that drops the remembered profile.
const NoProfile = "none"

// Request is one run as the user asked for it. A nil choice keeps the remembered one.
type Request struct {
	Action Action

	Profile, From, Ref    *string
	Harnesses, Only, Skip []string
	ReadGuard             *bool

	Options map[string]bool // the adapters' flags
	Offline bool
	Pinned  bool // use the recorded commit, whatever the source has now
	// FallBackToReceipt lets a Pinned preview of a project go without its source.
	// The Outcome then has WhyNoPin set, and no Playbook.
	FallBackToReceipt bool
	Force             bool
	Purge             bool
	DryRun            bool
	// TakeOver sets aside what another installer left, and what init copied into the repo. It holds for one run.
	TakeOver bool
	// InstallIfMissing lets a Sync with nothing installed stand for a first install.
	InstallIfMissing bool
}

// NamesChoices reports whether the request changes anything that is remembered.
func (r Request) NamesChoices() bool {
	namesRules := r.Profile != nil || r.From != nil || r.Ref != nil
	namesParts := r.Only != nil || r.Skip != nil || r.ReadGuard != nil
	return namesRules || namesParts || r.Harnesses != nil
}

// choose lays the request over the remembered choices.
func (p *Installer) choose(request Request, old receipt.Choices) (next receipt.Choices, err error) {
	next = old
	if !old.Installed() {
		next.Source = source.Spec{Kind: source.Starter}
	}
	if err := p.steps().chooseSource(request, &next); err != nil {
		return next, err
	}
	if request.Ref != nil {
		next.Source.Ref = strings.TrimSpace(*request.Ref)
	} else if request.From != nil && next.Source.SameRepo(old.Source) {
		next.Source.Ref = old.Source.Ref
	}
	if request.Profile != nil {
		next.Profile = *request.Profile
		if next.Profile == NoProfile {
			next.Profile = ""
		}
	}
	if request.ReadGuard != nil {
		next.ReadGuard = *request.ReadGuard
	}
	if request.Harnesses != nil {
		next.Harnesses, err = pick("harness", request.Harnesses, p.HarnessNames(), nil)
		if err != nil {
			return next, err
		}
	}
	if request.Only == nil && request.Skip == nil {
		return next, nil
	}
	// Either flag replaces both lists.
	aliases := map[string]claim.Part{"stall-shield": claim.Timeouts, "seeds": claim.Instincts}
	next.Only, err = pick("part", request.Only, claim.Parts(), aliases)
	if err != nil {
		return next, err
	}
	next.Skip, err = pick("part", request.Skip, claim.Parts(), aliases)
	return next, err
}

// pick returns the named items in their usual order. "all" resets the set, which is then nil.
func pick[T ~string](what string, names []string, known []T, aliases map[string]T) ([]T, error) {
	if names == nil {
		return nil, nil
	}
	if len(names) == 0 {
		names = []string{""} // The flag was given with nothing in it.
	}
	var named []T
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		item := cmp.Or(aliases[name], T(name))
		if item != "all" && !slices.Contains(known, item) {
			return nil, unknownName(what, name, known)
		}
		named = append(named, item)
	}
	if slices.Contains(named, "all") {
		return nil, nil
	}
	return slices.DeleteFunc(slices.Clone(known), func(item T) bool { return !slices.Contains(named, item) }), nil
}

func unknownName[T ~string](what, name string, known []T) error {
	var names []string
	for _, item := range known {
		names = append(names, string(item))
	}
	return fault.New("unknown %s %q", what, name).
		Try("Did you mean %q? Choose from: %s, or all.", fault.Nearest(name, names), strings.Join(names, ", "))
}

// Parts lists what a run with these choices installs.
func (p *Installer) Parts(choices receipt.Choices) []claim.Part {
	skip := choices.Skip
	value := p.Machine.Getenv("PLAYBOOK_NO_HOOKS")
	if value != "" && value != "0" && !strings.EqualFold(value, "false") {
		skip = append(slices.Clone(skip), claim.Hooks, claim.Guards)
	}
	return slices.DeleteFunc(claim.Parts(), func(part claim.Part) bool {
		wanted := choices.Only == nil || slices.Contains(choices.Only, part)
		return !wanted || slices.Contains(skip, part) || !p.Takes(part)
	})
}
