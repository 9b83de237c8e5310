// Package export writes a profile into a folder as a harness's plugin, by the same rules of ownership as an install.
package export

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/apply"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/machine"
	"playbook/internal/plan"
	"playbook/internal/receipt"
	"playbook/internal/source"
)

// sourceKind stands in the receipt for the rules repo, whose place is not for those who get the plugin.
const sourceKind source.Kind = "export"

// Result is what an export did.
type Result struct {
	Dir     string           `json:"dir"`
	Changes []plan.Change    `json:"changes"`
	Kept    []plan.LeftAlone `json:"kept"`
	Notes   []harness.Note   `json:"notes"`
}

// Plugin makes or updates the plugin in dir. The playbook must have been loaded without overlays.
func Plugin(m machine.Machine, layout harness.Adapter, p *content.Playbook, dir string) (Result, error) {
	scope := harness.ForPlugin(m, fsutil.Real(dir))
	if err := cmp.Or(p.CheckShared(), checkFolder(scope, p.Dir)); err != nil {
		return Result{}, err
	}
	if err := p.WithholdCredentials(); err != nil {
		return Result{}, err
	}
	unlock, err := apply.Lock(m.Home, func() {})
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	old, err := loadReceipt(scope)
	if err != nil {
		return Result{}, err
	}
	setup, err := gather(layout, scope, p, old)
	if err != nil {
		return Result{}, err
	}
	done, err := write(setup, old)
	if err != nil {
		return Result{}, err
	}
	return Result{Dir: scope.Top, Changes: done.Changes, Kept: done.LeftAlone, Notes: setup.Notes}, nil
}

// checkFolder refuses a folder that has another job. One at the top of the rules repo, such as plugin/, is fine.
func checkFolder(scope harness.Scope, repo string) error {
	const hint = "Give the plugin a folder of its own"
	inRepo, inside := fsutil.Within(fsutil.Real(repo), scope.Top)
	top, _, _ := strings.Cut(filepath.ToSlash(inRepo), "/")
	isContent := inside && (top == "" || content.IsRootName(top))
	if isContent || fsutil.Contains(fsutil.Real(string(scope.Machine.Own)), scope.Top) {
		return fault.New("is part of the rules repo or of playbook's own folder").In(scope.Top).Try(hint + ".")
	}
	if fsutil.Exists(scope.Generated().Receipt()) {
		return fault.New("holds a project install").In(scope.Top).Try(hint + ", such as plugin/.")
	}
	return nil
}

// loadReceipt reads the last export's receipt. It may have come with a clone, so paths outside the folder are dropped.
func loadReceipt(scope harness.Scope) (receipt.Receipt, error) {
	journal, _, err := scope.Store().Load()
	if err != nil {
		return receipt.Receipt{}, err
	}
	refusal := scope.Refusal()
	outside := func(path string) bool {
		return refusal(fsutil.InRealFolder(path)) != ""
	}
	journal.Created = slices.DeleteFunc(journal.Created, outside)
	journal.SetAside = nil
	return journal.Receipt, apply.Recover(scope.Store(), slices.DeleteFunc(journal.Staged, outside))
}

// gather claims the plugin's files, and a copy of what its hooks run.
func gather(
	layout harness.Adapter, scope harness.Scope, p *content.Playbook, old receipt.Receipt,
) (*harness.Setup, error) {
	run := &harness.Run{Playbook: p, Records: old.Live(), Parts: claim.Parts()}
	setup, err := harness.Gather(layout, harness.Location{Scope: scope}, run)
	if err != nil {
		return nil, err
	}
	for _, name := range p.CalledEntries(claim.Hooks) {
		node, err := p.CopyCalled(name)
		if err != nil {
			return nil, err
		}
		setup.AddCopy(claim.ForEntry(claim.Hooks, filepath.Join(scope.Repo(), name), node), name)
	}
	if p.Offers(claim.Instincts, layout.Name) {
		setup.Skip(string(claim.Instincts), "it has no place for them")
	}
	for _, text := range p.Skipped() {
		setup.Note(harness.Note{Kind: harness.Skipped, Text: text})
	}
	return setup, nil
}

// write keeps no backup, since it replaces only what an export wrote and nobody has changed.
func write(s *harness.Setup, old receipt.Receipt) (*plan.Plan, error) {
	scratch, err := os.MkdirTemp("", "playbook-export-")
	if err != nil {
		return nil, fsutil.Failure(os.TempDir(), "write", err)
	}
	defer os.RemoveAll(scratch)
	if err := os.MkdirAll(s.Top, 0o777); err != nil {
		return nil, fsutil.Failure(s.Top, "create", err).Try("Name a folder that you can write to.")
	}
	// An edit is the user's even where only playbook could have written the thing, since no copy of it would be saved.
	for i := range s.Claims {
		s.Claims[i].Ours = false
	}
	own := machine.Folder(scratch)
	planned, err := plan.Build(plan.Input{
		Claims:        s.Claims,
		Receipt:       old,
		Choices:       receipt.Choices{Source: source.Spec{Kind: sourceKind}, Profile: s.Playbook.Profile},
		Store:         s.Store(),
		ForgetRemoved: true,
		OwnDirs:       []string{scratch},
		StateDir:      scratch,
		KeptDir:       own.Kept(),
		Refusal:       s.Refusal(),
	})
	if err != nil {
		return nil, err
	}
	// Going on would pass the user's file off as part of the profile.
	for _, kept := range planned.LeftAlone {
		if !kept.Edited {
			what := strings.TrimPrefix(kept.Label+": "+kept.Reason, ": ")
			return nil, fault.New("is in the way (%s)", what).In(kept.Path).
				Try("Move it away, or export to another folder.")
		}
	}
	_, err = apply.Apply(apply.Run{Plan: planned, Old: old, Store: s.Store(), Own: own, Command: "export"})
	return planned, err
}
