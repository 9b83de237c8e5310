package install

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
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
	// OrReceipt lets a Pinned preview of a project go without its source. The Outcome then has Unpinned set, and no Playbook.
	OrReceipt bool
	Force     bool
	Purge     bool
	DryRun    bool
	// TakeOver sets aside what a predecessor left, and the originals of a repo made from this home. It holds for one run.
	TakeOver bool
	// OrInstall lets a Sync with nothing installed stand for a first install.
	OrInstall bool
}

// NamesChoices reports whether the request changes anything that is remembered.
func (r Request) NamesChoices() bool {
	return r.Profile != nil || r.From != nil || r.Ref != nil || r.ReadGuard != nil || r.Harnesses != nil || r.Only != nil || r.Skip != nil
}

// choose lays the request over the remembered choices.
func (p *Pipeline) choose(request Request, old receipt.Choices) (next receipt.Choices, err error) {
	if request.TakeOver && p.Shared() {
		return next, fault.New("--take-over works on your home folder, not on a project").Try("Run it without --project.")
	}
	if next = old; !old.Installed() {
		next.Source = source.Spec{Kind: source.Starter}
	}
	if request.From != nil {
		if next.Source, err = source.Parse(*request.From, p.Machine); err != nil {
			return next, err
		}
		if !p.Shared() && next.Source.Kind == source.Directory && p.passesThroughOwn(next.Source.Location) {
			return next, fault.New("is inside playbook's own folder, which each install rewrites").In(next.Source.Location).
				Try("Name the rules repo by its URL or by its own place; `playbook status` shows it.")
		}
		if p.Shared() {
			next.Source = next.Source.ByRealPath()
		}
		if next.Source.SameRepo(old.Source) {
			next.Source.Ref = old.Source.Ref
		}
	}
	if !p.Shared() {
		next.Overlays = p.overlayFolder(request, old.Overlays)
	}
	if request.Ref != nil {
		next.Source.Ref = strings.TrimSpace(*request.Ref)
	}
	if request.Profile != nil {
		if next.Profile = *request.Profile; next.Profile == NoProfile {
			next.Profile = ""
		}
	}
	if request.ReadGuard != nil {
		next.ReadGuard = *request.ReadGuard
	}
	if request.Harnesses != nil {
		if next.Harnesses, err = pick("harness", request.Harnesses, p.HarnessNames(), nil); err != nil {
			return next, err
		}
	}
	if request.Only != nil || request.Skip != nil {
		aliases := map[string]claim.Part{"stall-shield": claim.Timeouts, "seeds": claim.Instincts}
		if next.Only, err = pick("part", request.Only, claim.Parts(), aliases); err == nil {
			next.Skip, err = pick("part", request.Skip, claim.Parts(), aliases)
		}
	}
	return next, err
}

// overlayFolder keeps the remembered folder, since a shell may lack the install's XDG_CONFIG_HOME. The environment's
// takes its place only if that exists, and either the user has moved the overlays or an install names it.
func (p *Pipeline) overlayFolder(request Request, remembered string) string {
	here := p.Machine.Overlay
	if remembered == "" || remembered == here {
		return here
	}
	named := request.Action == Install && p.Machine.Getenv("XDG_CONFIG_HOME") != ""
	if fsutil.Exists(here) && (named || !fsutil.Exists(remembered)) {
		return here
	}
	return remembered
}

// passesThroughOwn reports whether the way to a folder leads into playbook's own, even if a link leads out again.
func (p *Pipeline) passesThroughOwn(dir string) bool {
	own := fsutil.Real(string(p.Machine.Own))
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, inside := fsutil.Within(own, fsutil.Real(dir)); inside {
			return true
		}
	}
	return false
}

// pick returns the named items in their usual order. "all" resets the set, which is then nil.
func pick[T ~string](what string, names []string, known []T, aliases map[string]T) ([]T, error) {
	spellings := make([]string, len(known))
	for i, item := range known {
		spellings[i] = string(item)
	}
	if names != nil && len(names) == 0 {
		names = []string{""}
	}
	var named []T
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		item, isAlias := aliases[name]
		if !isAlias {
			item = T(name)
		}
		if name != "all" && !slices.Contains(known, item) {
			return nil, fault.New("unknown %s %q", what, name).
				Try("Did you mean %q? Choose from: %s, or all.", fault.Nearest(name, spellings), strings.Join(spellings, ", "))
		}
		named = append(named, item)
	}
	if named == nil || slices.Contains(named, "all") {
		return nil, nil
	}
	return slices.DeleteFunc(slices.Clone(known), func(item T) bool { return !slices.Contains(named, item) }), nil
}

// Parts lists what a run with these choices installs.
func (p *Pipeline) Parts(choices receipt.Choices) []claim.Part {
	skip := choices.Skip
	if value := p.Machine.Getenv("PLAYBOOK_NO_HOOKS"); value != "" && value != "0" && !strings.EqualFold(value, "false") {
		skip = append(slices.Clone(skip), claim.Hooks, claim.Guards)
	}
	return slices.DeleteFunc(claim.Parts(), func(part claim.Part) bool {
		return slices.Contains(skip, part) || choices.Only != nil && !slices.Contains(choices.Only, part) || !p.Takes(part)
	})
}
