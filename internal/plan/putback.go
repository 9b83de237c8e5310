package plan

import (
	"bytes"
	"cmp"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// What a takeover set aside is put back at one of two times: one original when the rules repo stops replacing it, or
// everything when playbook leaves the harness. Both go through the takeovers from the latest to the first.

// putBackUnreplaced puts back the originals that Input.PutBack lists, in the harnesses that stay installed.
func (p *planner) putBackUnreplaced() error {
	if len(p.in.PutBack) == 0 {
		return nil
	}
	for i := range slices.Backward(p.takeovers) {
		aside := p.takeovers[i]
		path, err := p.resolve(aside.Slot)
		if err != nil {
			return err
		}
		if !p.staysInstalled(aside.Owner) || p.refused(path) {
			continue
		}
		if aside.Kind != claim.Entry {
			err = p.putBackPieces(i, path)
		} else if p.in.PutBack[entryOriginal(aside, p.in.KeptDir)] {
			p.takeovers = slices.Delete(p.takeovers, i, i+1)
			err = p.putBackUnreplacedEntry(aside, path)
		}
		if err != nil {
			return blame(err, aside.Path, "")
		}
	}
	return nil
}

// putBackOnLeaving puts back all that was set aside in the harnesses that playbook leaves, and records the rest.
func (p *planner) putBackOnLeaving() error {
	for _, aside := range slices.Backward(p.takeovers) {
		path, err := p.resolve(aside.Slot)
		if err != nil {
			return err
		}
		f := p.byID[idOf(path, aside.Kind)]
		usedByAnother := f != nil && slices.ContainsFunc(f.slots, (*slot).claimed)
		if p.staysInstalled(aside.Owner) || usedByAnother {
			p.plan.Receipt.SetAside = slices.Insert(p.plan.Receipt.SetAside, 0, aside)
			err = p.ensureKept(aside.KeptName)
		} else {
			err = p.undoTakeover(aside, path)
		}
		if err != nil {
			return blame(err, aside.Path, "")
		}
	}
	return nil
}

func (p *planner) staysInstalled(harness string) bool {
	_, stays := p.in.Choices.Folders[harness]
	return stays
}

// putBackUnreplacedEntry removes playbook's entry if it is unedited, and puts the original in its place.
func (p *planner) putBackUnreplacedEntry(aside receipt.SetAside, path string) error {
	original, now, err := p.loadBoth(aside, path)
	if err != nil || original.Type == fsutil.Absent {
		return err
	}
	found := now.Fingerprint()
	backAlready := now.Equal(original)
	dropped := p.dropRecords(path, func(r receipt.Record) bool {
		return backAlready || now.Type == fsutil.Absent || r.Knows(found)
	})
	for _, record := range dropped {
		if record.Knows(found) && !backAlready {
			now = fsutil.Node{}
			p.draft.put(path, now).neededBy(record.Part)
		}
	}
	return p.putBackEntry(aside, path, original, now)
}

// undoTakeover undoes what one takeover did to one path.
func (p *planner) undoTakeover(aside receipt.SetAside, path string) error {
	if p.refused(path) {
		return p.ensureKept(aside.KeptName)
	}
	original, now, err := p.loadBoth(aside, path)
	switch {
	case err != nil:
		return err
	case original.Type == fsutil.Absent:
		return p.doWithoutOriginal(aside, path, now)
	case aside.Kind == claim.Entry:
		return p.putBackEntry(aside, path, original, now)
	}
	return p.putBackSharedFile(aside, path, original, now)
}

// doWithoutOriginal undoes a takeover whose original is not in the kept folder. The user has deleted it there, or a
// run was killed while it was still, or again, in its place. The receipt has the text of a shared file's pieces.
func (p *planner) doWithoutOriginal(aside receipt.SetAside, path string, now fsutil.Node) error {
	if aside.Kind == claim.Entry {
		if now.Type == fsutil.Absent {
			const reason = "it cannot be put back: its copy has gone from kept/, so look for it in the backups"
			p.leaveAlone(LeftAlone{Origin: aside.Origin, Path: aside.Path, Reason: reason})
		}
		return nil
	}
	if aside.Pieces == nil || !isFileOrAbsent(now) {
		return nil
	}
	content, err := withPieces(now.Content, aside)
	if err != nil || bytes.Equal(content, now.Content) {
		return err
	}
	return p.endTakeover(aside, path, withContent(now, content, 0o600))
}

// loadBoth returns a takeover's original, and what its path holds now.
func (p *planner) loadBoth(aside receipt.SetAside, path string) (original, now fsutil.Node, err error) {
	original, err = p.loadKept(aside.KeptName)
	if err == nil {
		now, err = p.draft.load(path)
	}
	return original, now, err
}

func (p *planner) putBackEntry(aside receipt.SetAside, path string, original, now fsutil.Node) error {
	if now.Type != fsutil.Absent && !now.Equal(original) {
		p.reportInTheWay(aside)
		return nil
	}
	return p.endTakeover(aside, path, original)
}

// putBackSharedFile puts the whole original back if the user has not edited the file since, and else its pieces.
func (p *planner) putBackSharedFile(aside receipt.SetAside, path string, original, now fsutil.Node) error {
	unedited := aside.Unedited(now.Content)
	mode := cmp.Or(now.Mode, original.Mode)
	switch {
	case now.Equal(original), now.Type == fsutil.Absent && unedited:
		return p.endTakeover(aside, path, original)
	case !unedited && aside.Pieces == nil:
		return p.endTakeover(aside, path, now) // Every piece is back already.
	case !isFileOrAbsent(now):
		p.reportInTheWay(aside)
		return nil
	case unedited:
		return p.endTakeover(aside, path, fsutil.NewFile(original.Content, mode))
	}
	content, err := withPieces(now.Content, aside)
	if err != nil {
		return err
	}
	return p.endTakeover(aside, path, fsutil.NewFile(content, mode))
}

// endTakeover makes a path hold back, and drops the original from the kept folder.
func (p *planner) endTakeover(aside receipt.SetAside, path string, back fsutil.Node) error {
	if !p.draft.paths[path].after.Equal(back) {
		origin := claim.Origin{Owner: aside.Owner, Part: aside.ReplacedBy.Part}
		p.draft.put(path, back).neededBy(origin.Part)
		p.addChange(Change{Origin: origin, Verb: Restore, Path: aside.Path, Link: back.Type == fsutil.Link})
	}
	delete(p.created, path)
	return p.dropKept(aside.KeptName)
}

func (p *planner) reportInTheWay(aside receipt.SetAside) {
	p.leaveAlone(LeftAlone{Origin: aside.Origin, Path: aside.Path, Reason: "it is in the way of what was set aside"})
}

// dropRecords makes the rest of the run forget the chosen records of a resolved path, and returns them.
func (p *planner) dropRecords(path string, chosen func(receipt.Record) bool) (dropped []receipt.Record) {
	var rest []receipt.Record
	for _, record := range p.in.Receipt.Records {
		resolved, _ := p.resolve(record.Slot) // gatherReceipt reports the trouble.
		if resolved == path && chosen(record) {
			dropped = append(dropped, record)
		} else {
			rest = append(rest, record)
		}
	}
	p.in.Receipt.Records = rest
	return dropped
}
