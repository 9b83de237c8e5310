package install

import (
	"path/filepath"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// vetCommitted refuses a project's receipt, which is somebody else's input, if it names a path that no adapter would.
func (p *Pipeline) vetCommitted(committed receipt.Receipt) error {
	if node, err := fsutil.Stat(string(p.Generated())); err != nil {
		return err
	} else if node.Type != fsutil.Absent && node.Type != fsutil.Folder {
		return fault.New("is not a plain folder").In(string(p.Generated())).Try("Move it out of the way.")
	}
	places := append(p.places(committed.Choices, true), claim.Place{Kind: claim.Entry, Path: p.Repo()})
	produced := func(slot claim.Slot) bool {
		return slot.Kind == claim.Entry && (slot.Path == p.Generated().Rules() || slot.Path == p.Generated().Policy()) ||
			slices.ContainsFunc(places, func(place claim.Place) bool { return place.Holds(slot) })
	}
	var slots []claim.Slot
	for _, record := range committed.Records {
		slots = append(slots, record.Slot)
	}
	for _, evicted := range committed.Evicted {
		slots = append(slots, evicted.Slot)
	}
	for _, container := range committed.Containers {
		// A file's own braces are recorded under the path that it resolves to.
		if !slices.ContainsFunc(places, func(place claim.Place) bool { return place.Format != "" && fsutil.Real(place.Path) == container.Path }) {
			slots = append(slots, claim.Slot{Kind: claim.Value, Path: container.Path, Format: container.Format})
		}
	}
	refuse := func(path string) error {
		return fault.New("claims %s, where playbook puts nothing", p.Show(path)).In(p.Store().File).
			Try("Restore the receipt from git, or delete it and run `playbook install --project` again.")
	}
	for _, slot := range slots {
		if !produced(slot) {
			return refuse(slot.Path)
		}
	}
	for _, path := range committed.Created {
		_, inProject := fsutil.Within(p.Top+string(filepath.Separator), path)
		if path == p.Top || !inProject || !slices.ContainsFunc(places, func(place claim.Place) bool {
			_, above := fsutil.Within(path, place.Path)
			_, aboveTarget := fsutil.Within(path, fsutil.Real(place.Path))
			return above || aboveTarget
		}) {
			return refuse(path)
		}
	}
	return nil
}
