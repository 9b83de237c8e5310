package plan

import (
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
	if len(p.PutBack) == 0 {
		return nil
	}
	for i := range slices.Backward(p.aside) {
		aside := p.aside[i]
		path, err := p.resolve(aside.Slot)
		if err != nil {
			return err
		}
		if !p.staysInstalled(aside.Owner) || p.refused(path) {
			continue
		}
		if aside.Kind != claim.Entry {
			err = p.putBackPieces(i, path)
		} else if p.PutBack[entryOriginal(aside, p.KeptDir)] {
			p.aside = slices.Delete(p.aside, i, i+1)
			err = p.putBackEntry(aside, path)
		}
		if err != nil {
			return blame(err, aside.Path, "")
		}
	}
	return nil
}

// putBackOnLeaving puts back all that was set aside in the harnesses that playbook leaves, and records the rest.
func (p *planner) putBackOnLeaving() error {
	for _, aside := range slices.Backward(p.aside) {
		path, err := p.resolve(aside.Slot)
		if err != nil {
			return err
		}
		f := p.byID[fileID{path, aside.Kind == claim.Entry}]
		usedByAnother := f != nil && slices.ContainsFunc(f.slots, (*slot).claimed)
		if p.staysInstalled(aside.Owner) || usedByAnother {
			p.plan.Receipt.SetAside = slices.Insert(p.plan.Receipt.SetAside, 0, aside)
			err = p.ensureKept(aside.KeptName)
		} else {
			err = p.putBackAll(aside, path)
		}
		if err != nil {
			return blame(err, aside.Path, "")
		}
	}
	return nil
}

func (p *planner) staysInstalled(harness string) bool {
	_, stays := p.Choices.Folders[harness]
	return stays
}

// putBackEntry removes playbook's entry if it is unedited, and puts the original in its place.
func (p *planner) putBackEntry(aside receipt.SetAside, path string) error {
	original, err := p.loadKept(aside.KeptName)
	if err != nil || original.Type == fsutil.Absent {
		return err
	}
	now, err := p.draft.load(path)
	if err != nil {
		return err
	}
	found := now.Fingerprint()
	backAlready := now.Equal(original)
	dropped := p.dropRecords(path, func(r receipt.Record) bool {
		return backAlready || now.Type == fsutil.Absent || r.Knows(found)
	})
	for _, record := range dropped {
		if record.Knows(found) && !backAlready {
			p.draft.put(path, fsutil.Node{}).neededBy(record.Part)
		}
	}
	return p.putBackAll(aside, path)
}

// putBackAll undoes what one takeover did to a path, and drops its copy from the kept folder.
func (p *planner) putBackAll(aside receipt.SetAside, path string) error {
	original, err := p.loadKept(aside.KeptName)
	if err != nil || original.Type == fsutil.Absent || p.refused(path) {
		return err
	}
	now, err := p.draft.load(path)
	if err != nil {
		return err
	}
	back, inTheWay, err := afterPuttingBack(aside, original, now)
	if err != nil {
		return err
	}
	if inTheWay {
		const reason = "it is in the way of what was set aside"
		p.leaveAlone(LeftAlone{Origin: aside.Origin, Path: aside.Path, Reason: reason})
		return nil
	}
	if !now.Equal(back) {
		origin := claim.Origin{Owner: aside.Owner, Part: aside.ReplacedBy.Part}
		p.draft.put(path, back).neededBy(origin.Part)
		p.addChange(Change{Origin: origin, Verb: Restore, Path: aside.Path, Link: original.Type == fsutil.Link})
	}
	delete(p.created, path)
	_, err = p.takeKept(aside.KeptName)
	return err
}

// afterPuttingBack is what a path holds once its original is back, unless what is there now is in the way.
func afterPuttingBack(aside receipt.SetAside, original, now fsutil.Node) (back fsutil.Node, inTheWay bool, err error) {
	isEntry := aside.Kind == claim.Entry
	unedited := aside.Unedited(now.Content)
	mode := cmp.Or(now.Mode, original.Mode)
	switch {
	case now.Equal(original), now.Type == fsutil.Absent && (isEntry || unedited):
		return original, false, nil
	case !isEntry && !unedited && aside.Pieces == nil:
		return now, false, nil // Every piece is back already.
	case isEntry || !isFileOrAbsent(now):
		return now, true, nil
	case unedited:
		return fsutil.NewFile(original.Content, mode), false, nil
	}
	content, err := withPieces(now.Content, aside)
	return fsutil.NewFile(content, mode), false, err
}

// dropRecords makes the rest of the run forget the chosen records of a resolved path, and returns them.
func (p *planner) dropRecords(path string, chosen func(receipt.Record) bool) (dropped []receipt.Record) {
	var rest []receipt.Record
	for _, record := range p.Receipt.Records {
		resolved, _ := p.resolve(record.Slot) // gatherReceipt reports the trouble.
		if resolved == path && chosen(record) {
			dropped = append(dropped, record)
		} else {
			rest = append(rest, record)
		}
	}
	p.Receipt.Records = rest
	return dropped
}
