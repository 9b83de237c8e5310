// Package export writes a profile into a folder as a harness's plugin, under the same ownership rules as an install.
package export

import (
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
	Dir     string         `json:"dir"`
	Changes []plan.Change  `json:"changes"`
	Kept    []plan.Kept    `json:"kept"`
	Notes   []harness.Note `json:"notes"`
}

// Plugin makes or updates the plugin in dir. The playbook must have been composed without overlays.
func Plugin(m machine.Machine, layout harness.Adapter, p *content.Playbook, dir string) (Result, error) {
	result := Result{Dir: fsutil.Real(dir)}
	if err := check(m, p, result.Dir); err != nil {
		return result, err
	}
	if err := p.WithholdCredentials(); err != nil {
		return result, err
	}
	unlock, err := apply.Lock(m.Home, func() {})
	if err != nil {
		return result, err
	}
	defer unlock()
	scope := harness.ForPlugin(m, result.Dir)
	store := scope.Store()
	old, err := load(scope)
	if err != nil {
		return result, err
	}
	shared := &harness.Run{Playbook: p, Records: old.Live(), Parts: claim.Parts()}
	setup, err := harness.Gather(layout, harness.Location{Scope: scope}, shared)
	if err == nil {
		err = addCalledFiles(setup)
	}
	if err != nil {
		return result, err
	}
	if len(p.Instincts) > 0 {
		setup.Skip(string(claim.Instincts), "it has no place for them")
	}
	for _, text := range p.Skipped() {
		setup.Note(harness.Note{Kind: harness.Skipped, Text: text})
	}
	done, err := write(setup, store, old)
	if err != nil {
		return result, err
	}
	result.Changes, result.Kept, result.Notes = done.Changes, done.Kept, setup.Notes
	return result, nil
}

func check(m machine.Machine, p *content.Playbook, dir string) error {
	if err := p.CheckShared(); err != nil {
		return err
	}
	inRepo, inside := fsutil.Within(fsutil.Real(p.Dir), dir)
	top, _, _ := strings.Cut(filepath.ToSlash(inRepo), "/")
	if _, inOwn := fsutil.Within(fsutil.Real(string(m.Own)), dir); inOwn || inside && (top == "" || content.IsRootName(top)) {
		return fault.New("is part of the rules repo or of playbook's own folder").In(dir).Try("Give the plugin a folder of its own.")
	}
	if fsutil.Exists(machine.Folder(filepath.Join(dir, harness.ProjectFolder)).Receipt()) {
		return fault.New("holds a project install").In(dir).Try("Give the plugin a folder of its own, such as plugin/.")
	}
	return nil
}

// load reads the last export's receipt, which may have come with a clone, and so is held to the folder.
func load(scope harness.Scope) (receipt.Receipt, error) {
	store := scope.Store()
	journal, _, err := store.Load()
	if err != nil {
		return receipt.Receipt{}, err
	}
	outside := func(path string) bool {
		return scope.Refusal()(filepath.Join(fsutil.Real(filepath.Dir(path)), filepath.Base(path))) != ""
	}
	journal.Created, journal.Evicted = slices.DeleteFunc(journal.Created, outside), nil
	return journal.Receipt, apply.Recover(store, slices.DeleteFunc(journal.Staged, outside))
}

// addCalledFiles copies what the repo's hooks run.
func addCalledFiles(s *harness.Setup) error {
	for _, name := range s.Playbook.CalledEntries(true, false) {
		if err := s.Mirror(claim.Hooks, "", filepath.Join(s.Repo(), name), name); err != nil {
			return err
		}
	}
	return nil
}

// write keeps no backup, since it replaces only what an export wrote and nobody has changed.
func write(s *harness.Setup, store receipt.Store, old receipt.Receipt) (*plan.Plan, error) {
	scratch, err := os.MkdirTemp("", "playbook-export-")
	if err != nil {
		return nil, fsutil.Failure(os.TempDir(), "write", err)
	}
	defer os.RemoveAll(scratch)
	if err := os.MkdirAll(s.Top, 0o777); err != nil {
		return nil, fsutil.Failure(s.Top, "create", err).Try("Name a folder that you can write to.")
	}
	// An edit is the user's even where only playbook could have written the thing, since no rescued copy would be kept.
	for i := range s.Claims {
		s.Claims[i].Ours = false
	}
	own := machine.Folder(scratch)
	planned, err := plan.Build(plan.Input{
		Claims: s.Claims, Receipt: old, Choices: receipt.Choices{Source: source.Spec{Kind: sourceKind}, Profile: s.Playbook.Profile}, Store: store,
		Forget:  true,
		OwnDirs: []string{scratch}, StateDir: scratch, KeptDir: own.Kept(), Fence: s.Refusal(),
	})
	if err != nil {
		return nil, err
	}
	// Going on would pass the user's file off as part of the profile.
	if i := slices.IndexFunc(planned.Kept, func(kept plan.Kept) bool { return !kept.Edited }); i >= 0 {
		kept := planned.Kept[i]
		return nil, fault.New("is in the way (%s)", strings.TrimPrefix(kept.Label+": "+kept.Reason, ": ")).In(kept.Path).
			Try("Move it away, or export to another folder.")
	}
	_, err = apply.Apply(apply.Run{Plan: planned, Old: old, Store: store, Own: own, Command: "export"})
	return planned, err
}
