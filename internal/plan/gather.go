package plan

import (
	"bytes"
	"path/filepath"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/receipt"
)

// file is one resolved path, with every slot that is claimed or recorded in it.
type file struct {
	fileID
	shown      string // the path as the first claim spelled it
	slots      []*slot
	byAddress  map[string]*slot
	containers []receipt.Container
	place      *claim.Place
	record     receipt.SharedFile
	olderCopy  bool // it has been written back as it was at some earlier time
}

type fileID struct {
	path  string
	whole bool
}

// slot gathers the claims and records that meet in one place, however their paths are spelled.
type slot struct {
	claim.Slot
	claim.Origin
	file      *file
	want      *claim.Claim
	claims    []*claim.Claim
	records   []*receipt.Record
	ours      bool
	stray     bool   // found by looking, not named by a claim or a record
	found     string // the fingerprint of what was there before the run
	enclosed  bool   // it is not claimed, and what is there is part of another slot
	installed bool   // it is playbook's after the run
	cameBack  bool   // it was retired, and is there again
	touched   bool
	vacancy   string // see receipt.Record
}

func (p *planner) gather() error {
	for i := range p.Claims {
		c := &p.Claims[i]
		s, err := p.slotAt(c.Slot, c.Origin)
		if err != nil {
			return err
		}
		if s != nil {
			if err := s.addClaim(c); err != nil {
				return err
			}
		}
	}
	for i := range p.Receipt.Records {
		record := &p.Receipt.Records[i]
		if record.Retired && p.unreachable(record.Slot) {
			continue
		}
		s, err := p.slotAt(record.Slot, record.Origin)
		if err != nil {
			return err
		}
		if s != nil {
			s.records = append(s.records, record)
			s.ours = s.ours || record.Ours
		}
	}
	for _, container := range p.Receipt.Containers {
		if f, _, _ := p.fileAt(container.Path, false, false); f != nil {
			f.containers = append(f.containers, container)
		}
	}
	for _, record := range p.Receipt.Files {
		if f, _, _ := p.fileAt(record.Path, false, false); f != nil {
			f.record = record
		}
	}
	// The folders come last, since what is found in the files has a say in what counts there.
	for _, folders := range []bool{false, true} {
		for i := range p.Places {
			if folders == (p.Places[i].Kind == claim.Entry) {
				p.search(&p.Places[i])
			}
		}
	}
	return nil
}

func (p *planner) unreachable(at claim.Slot) bool {
	path, err := p.resolveSlot(at)
	return err != nil || p.Fence(path) != ""
}

func (s *slot) addClaim(c *claim.Claim) error {
	s.claims = append(s.claims, c)
	s.ours = s.ours || c.Ours
	switch {
	case s.want == nil || c.Rank > s.want.Rank:
		s.want = c
	case c.Rank == s.want.Rank && (!c.Node.Equal(s.want.Node) || c.Text != s.want.Text || !bytes.Equal(c.Value, s.want.Value)):
		return fault.New("is the same file as %s, and the two need different content", s.want.Path).In(c.Path).
			Try("Give each harness its own file, or leave it out with `playbook install --skip %s`.", c.Part)
	}
	return nil
}

// fileAt resolves a path. It returns no file, and the reason, where a harness's path is fenced off.
func (p *planner) fileAt(path string, whole, own bool) (f *file, fenced string, err error) {
	id := fileID{whole: whole}
	if whole {
		id.path, err = p.resolver.Entry(path)
	} else {
		id.path, err = p.resolver.File(path)
	}
	if err != nil {
		return nil, "", err
	}
	if !own || !p.own(id.path) {
		if fenced = p.Fence(id.path); fenced != "" {
			return nil, fenced, nil
		}
	}
	if f = p.byPath[id]; f == nil {
		f = &file{fileID: id, shown: path}
		p.byPath[id] = f
		p.files = append(p.files, f)
	}
	return f, "", nil
}

func (p *planner) slotAt(at claim.Slot, origin claim.Origin) (*slot, error) {
	f, fenced, err := p.fileAt(at.Path, at.Kind == claim.Entry, origin.Owner == "")
	if f == nil {
		if err == nil {
			p.reportFenced(at, origin, fenced)
		}
		return nil, err
	}
	return f.slot(at, origin), nil
}

func (f *file) slot(at claim.Slot, origin claim.Origin) *slot {
	if f.whole {
		if f.slots == nil {
			f.slots = []*slot{{Slot: at, Origin: origin, file: f}}
		}
		return f.slots[0]
	}
	address := at.Address()
	if f.byAddress[address] == nil {
		if f.byAddress == nil {
			f.byAddress = map[string]*slot{}
		}
		f.byAddress[address] = &slot{Slot: at, Origin: origin, file: f}
		f.slots = append(f.slots, f.byAddress[address])
	}
	return f.byAddress[address]
}

func (p *planner) reportFenced(at claim.Slot, origin claim.Origin, reason string) {
	kept := Kept{Origin: claim.Origin{Owner: origin.Owner, Part: origin.Part}, Path: at.Path, Reason: reason, Fenced: true}
	if at.Kind == claim.Entry {
		kept.Path = filepath.Dir(at.Path)
	}
	if !slices.ContainsFunc(p.plan.Kept, func(k Kept) bool { return k.Path == kept.Path }) {
		p.plan.Kept = append(p.plan.Kept, kept)
	}
}

func (p *planner) settleFiles() error {
	p.draft.statAll(p.files)
	for _, f := range p.files {
		var err error
		if f.whole {
			err = p.settleSlot(f.slots[0], &wholeEntry{planner: p, path: f.path, slot: f.slots[0]})
		} else if f.slots != nil || f.containers != nil {
			err = p.settleShared(f)
		}
		if err != nil {
			return f.blame(err)
		}
	}
	return nil
}

// blame names the file in an editor's error, and says what the error means to the harness.
func (f *file) blame(err error) error {
	failure := fault.From(err)
	if failure.File == "" {
		failure.File = f.shown
		if f.place != nil && f.place.Hint != "" {
			failure.Hint = failure.Hint + " " + f.place.Hint
		}
	}
	return failure
}
