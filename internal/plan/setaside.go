package plan

import (
	"maps"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// takeOver moves what --take-over replaces to the kept folder.
func (p *planner) takeOver() error {
	byPath := map[string][]claim.SetAside{}
	for _, request := range p.in.SetAside {
		path, err := p.resolve(request.Slot)
		if err != nil {
			return err
		}
		// Two harnesses may reach one thing through a link.
		repeated := slices.ContainsFunc(byPath[path], func(other claim.SetAside) bool {
			return other.Address() == request.Address() && other.Offset == request.Offset
		})
		if !repeated && !p.refused(path) {
			byPath[path] = append(byPath[path], request)
		}
	}
	unlinked := map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		requests := byPath[path]
		unlinked[path] = requests[0].Kind == claim.Entry
		if err := p.setAsideFrom(path, requests); err != nil {
			return blame(err, requests[0].Path, "")
		}
	}
	p.resolver.Unlinked = unlinked
	p.resolver.ForgetFolders()
	return nil
}

// setAsideFrom takes an entry away, or pieces out of a shared file. Either way the whole original is kept.
func (p *planner) setAsideFrom(path string, requests []claim.SetAside) error {
	original, err := p.draft.load(path)
	if err != nil || original.Type == fsutil.Absent {
		return err
	}
	first := requests[0]
	aside := receipt.SetAside{
		Slot:   claim.Slot{Kind: first.Kind, Path: first.Path, Format: first.Format},
		Origin: claim.Origin{Owner: first.Owner},
	}
	if first.Kind == claim.Entry {
		aside.ReplacedBy = first.ReplacedBy
		p.draft.put(path, fsutil.Node{}).neededBy(first.Part)
	} else {
		if err := p.setAsidePieces(path, original, requests, &aside); err != nil || aside.Pieces == nil {
			return err
		}
		// An uninstall may put this copy back as it is, so it must hold nothing of playbook's.
		original.Content, err = p.withoutOurs(path, original.Content)
		if err != nil {
			return err
		}
	}
	aside.KeptName, err = p.putKept(aside.Slot, original.Fingerprint(), original)
	if err != nil {
		return err
	}

	for _, request := range requests {
		change := Change{Origin: request.Origin, Verb: SetAside, Path: request.Path, Link: original.Type == fsutil.Link}
		if first.Kind == claim.Entry && !change.Link {
			change.Saved = p.keptPath(aside.KeptName)
		}
		p.addChangeOnce(change)
	}
	hasSameOriginal := func(old receipt.SetAside) bool { return old.KeptName == aside.KeptName }
	p.takeovers = append(slices.DeleteFunc(p.takeovers, hasSameOriginal), aside)
	return nil
}

// setAsidePieces cuts the requested pieces out of a shared file, and notes them and the file's hashes in aside.
func (p *planner) setAsidePieces(
	path string, old fsutil.Node, requests []claim.SetAside, aside *receipt.SetAside,
) error {
	rest, pieces, err := cutPieces(old.Content, requests)
	if err != nil || pieces == nil {
		return err
	}
	p.putShared(path, old, rest)
	usersRest, err := p.withoutOurs(path, rest)
	aside.Pieces = pieces
	aside.HashBefore = fsutil.Hash(old.Content)
	aside.HashAfter = fsutil.Hash(usersRest)
	return err
}

// withoutOurs is this content of a resolved path with playbook's records undone, and no takeover undone.
// It plans an uninstall of that one file to find out.
func (p *planner) withoutOurs(path string, content []byte) ([]byte, error) {
	isHere := func(other string) bool {
		resolved, _ := p.resolver.File(other)
		return resolved == path
	}
	in := p.in.recordsOnly()
	in.Choices = receipt.Choices{}
	in.Receipt.Records = filter(in.Receipt.Records, func(r receipt.Record) bool {
		return r.Kind != claim.Entry && isHere(r.Path)
	})
	in.Receipt.Containers = filter(in.Receipt.Containers, func(c receipt.Container) bool { return isHere(c.Path) })

	uninstall := newPlanner(in)
	uninstall.resolver = p.resolver
	state := uninstall.draft.assume(path, fsutil.NewFile(content, 0o600))
	state.loaded = true
	if err := uninstall.decide(); err != nil {
		return nil, err
	}
	return state.after.Content, nil
}
