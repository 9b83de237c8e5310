package install

import (
	"slices"

	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/receipt"
)

// vetReceipt refuses a committed receipt, which is somebody else's input, if it names a path that no adapter would.
func (p projectSteps) vetReceipt(committed receipt.Receipt) error {
	folder := string(p.Generated())
	node, err := fsutil.Stat(folder)
	if err != nil {
		return err
	}
	if node.Type != fsutil.Absent && node.Type != fsutil.Folder {
		return fault.New("is not a plain folder").In(folder).Try("Move it out of the way.")
	}
	refuse := func(path string) error {
		return fault.New("claims %s, where playbook puts nothing", p.Show(path)).In(p.Store().File).
			Try("Restore the receipt from git, or delete it and run `playbook install --project` again.")
	}
	places := append(p.places(p.Adapters, committed.Choices), claim.Place{Kind: claim.Entry, Path: p.Repo()})
	ownFiles := []string{p.RulesFile(), p.Generated().Policy()}
	for _, slot := range slotsOf(committed, places) {
		isOwn := slot.Kind == claim.Entry && slices.Contains(ownFiles, slot.Path)
		if !isOwn && !slices.ContainsFunc(places, func(place claim.Place) bool { return place.Holds(slot) }) {
			return refuse(slot.Path)
		}
	}
	for _, path := range committed.Created {
		inProject := path != p.Top && fsutil.Contains(p.Top, path)
		holdsPlace := func(place claim.Place) bool {
			return fsutil.Contains(path, place.Path) || fsutil.Contains(path, fsutil.Real(place.Path))
		}
		if !inProject || !slices.ContainsFunc(places, holdsPlace) {
			return refuse(path)
		}
	}
	return nil
}

// slotsOf lists all that a receipt would let a run change.
func slotsOf(committed receipt.Receipt, places []claim.Place) (slots []claim.Slot) {
	for _, record := range committed.Records {
		slots = append(slots, record.Slot)
	}
	for _, aside := range committed.SetAside {
		slots = append(slots, aside.Slot)
	}
	for _, container := range committed.Containers {
		// A file's own braces are recorded under the path that it resolves to.
		resolvesToIt := func(place claim.Place) bool {
			return place.Format != "" && fsutil.Real(place.Path) == container.Path
		}
		if !slices.ContainsFunc(places, resolvesToIt) {
			slots = append(slots, claim.Slot{Kind: claim.Value, Path: container.Path, Format: container.Format})
		}
	}
	return slots
}

// keepScopesApart refuses a project whose files are the user's own settings, as in the home folder or a dotfiles repo.
// It lets such a project be uninstalled, but takes the user's own install out of r.Old first.
func (p projectSteps) keepScopesApart(r *runner) error {
	userPaths := p.userPlaces()
	var paths fsutil.Resolver
	for _, place := range p.places(p.Adapters, r.Old.Choices) {
		shared := userPaths[paths.Real(place.Path)]
		if shared == "" {
			continue
		}
		if r.request.Action == Uninstall && !r.Old.Empty() {
			return p.dropUsersRecords(&r.Old)
		}
		return fault.New("cannot be a project, since it holds your own %s", p.Machine.Tilde(shared)).In(p.Top).
			Try("Run the command without --project, or in a project's own repository.")
	}
	return nil
}

// userPlaces has each path that the user's own install may write to, by where it leads.
func (p projectSteps) userPlaces() map[string]string {
	user := Installer{Scope: harness.ForUser(p.Machine)}
	var paths fsutil.Resolver
	places := map[string]string{}
	for _, place := range user.places(p.Adapters, receipt.Choices{}) {
		places[paths.Real(place.Path)] = place.Path
	}
	return places
}

// dropUsersRecords lets an uninstall clear such a project, apart from what the user's own install has there too.
func (p projectSteps) dropUsersRecords(old *receipt.Receipt) error {
	userReceipt, _, err := harness.ForUser(p.Machine).Store().Load()
	if err != nil {
		return err
	}
	key := func(record receipt.Record) string { return fsutil.Real(record.Path) + record.Address() }
	held := map[string]bool{}
	for _, record := range userReceipt.Live() {
		held[key(record)] = true
	}
	old.Records = slices.DeleteFunc(old.Records, func(record receipt.Record) bool { return held[key(record)] })
	return nil
}
