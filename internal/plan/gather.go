package plan

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/receipt"
)

// file is one resolved path, with every slot that is claimed or recorded in it.
type file struct {
	fileID
	shown      string // the path as the first claim, record or place spelled it
	hint       string // see claim.Place
	slots      []*slot
	byAddress  map[string]*slot
	containers []receipt.Container
	record     receipt.SharedFile
	olderCopy  bool // it has been written back as it was at some earlier time
}

type fileID struct {
	path    string
	isEntry bool // it is one slot as a whole, and not a shared file
}

func idOf(resolved string, kind claim.Kind) fileID {
	return fileID{path: resolved, isEntry: kind == claim.Entry}
}

// slot has the claims and records that meet in one claim.Slot, however their paths are spelled.
type slot struct {
	claim.Slot
	claim.Origin
	file    *file
	claims  []*claim.Claim
	want    *claim.Claim // the claim that wins, or nil
	records []*receipt.Record
	past    *receipt.Record // the records merged into one; replaced, never changed in place

	foundBySearch bool // see markOurs
	enclosed      bool // it is not claimed, and is part of a larger value of playbook's

	// Set by planSlot: what is there when the slot's turn comes, and what the run makes of it.
	inspection
	cameBack        bool // it was retired, and is there again
	changed         bool
	installed       bool   // it is playbook's afterwards
	userPlaceholder string // see receipt.Record
}

// noRecord is the past of a slot that has none.
var noRecord receipt.Record

func (s *slot) claimed() bool  { return s.want != nil }
func (s *slot) recorded() bool { return s.records != nil }
func (s *slot) stray() bool    { return s.foundBySearch && !s.claimed() && !s.recorded() }

// live reports whether the receipt says that the slot is installed.
func (s *slot) live() bool {
	return slices.ContainsFunc(s.records, func(r *receipt.Record) bool { return !r.Retired })
}

// gatherSlots sorts the claims, the receipt and the strays into files and slots.
func (p *planner) gatherSlots() error {
	if err := p.gatherClaims(); err != nil {
		return err
	}
	if err := p.gatherReceipt(); err != nil {
		return err
	}
	p.searchPlaces()
	return nil
}

func (p *planner) gatherClaims() error {
	for i := range p.in.Claims {
		c := &p.in.Claims[i]
		s, err := p.slotAt(c.Slot, c.Origin)
		if s != nil {
			err = s.addClaim(c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) gatherReceipt() error {
	for i := range p.in.Receipt.Records {
		record := &p.in.Receipt.Records[i]
		if record.Retired {
			// What is only remembered is worth neither an error nor a report.
			if _, ok := p.reach(record.Slot); !ok {
				continue
			}
		}
		s, err := p.slotAt(record.Slot, record.Origin)
		if err != nil {
			return err
		}
		if s != nil {
			s.addRecord(record)
		}
	}
	for _, container := range p.in.Receipt.Containers {
		if f := p.reachFile(claim.Slot{Path: container.Path}); f != nil {
			f.containers = append(f.containers, container)
		}
	}
	for _, record := range p.in.Receipt.Files {
		if f := p.reachFile(claim.Slot{Path: record.Path}); f != nil {
			f.record = record
		}
	}
	return nil
}

// addClaim merges equal claims. Of unequal ones the higher rank wins, and a tie with the best so far is an error.
func (s *slot) addClaim(c *claim.Claim) error {
	s.claims = append(s.claims, c)
	switch {
	case s.want == nil || c.Rank > s.want.Rank:
		s.want = c
	case c.Rank == s.want.Rank && !sameContent(c, s.want):
		return fault.New("is the same file as %s, and the two need different content", s.want.Path).In(c.Path).
			Try("Give each harness its own file, or leave it out with `playbook install --skip %s`.", c.Part)
	}
	return nil
}

func sameContent(a, b *claim.Claim) bool {
	return a.Node.Equal(b.Node) && a.Text == b.Text && bytes.Equal(a.Value, b.Value)
}

// addRecord merges a slot's records, of which the first leads. Two harnesses or a journal may give it several.
func (s *slot) addRecord(record *receipt.Record) {
	s.records = append(s.records, record)
	if len(s.records) == 1 {
		s.past = record
		return
	}
	merged := *s.past
	merged.Earlier = slices.Clone(merged.Earlier)
	merged.Remember(*record)
	merged.Original = cmp.Or(merged.Original, record.Original)
	merged.UserPlaceholder = cmp.Or(merged.UserPlaceholder, record.UserPlaceholder)
	merged.Inherited = merged.Inherited || record.Inherited
	merged.Private = merged.Private || record.Private
	s.past = &merged
}

// slotAt finds or adds a slot. Where the path is refused, it reports that and returns none.
func (p *planner) slotAt(at claim.Slot, origin claim.Origin) (*slot, error) {
	path, err := p.resolve(at)
	if err != nil {
		return nil, err
	}
	isOwnFile := origin.Owner == "" && p.inOwnDir(path)
	if !isOwnFile && p.refused(path) {
		p.reportRefused(at, origin, p.in.Refusal(path))
		return nil, nil
	}
	return p.fileAt(path, at).slotAt(at, origin), nil
}

// reportRefused gives one line to a shared file, or to a folder of entries.
func (p *planner) reportRefused(at claim.Slot, origin claim.Origin, reason string) {
	path := at.Path
	if at.Kind == claim.Entry {
		path = filepath.Dir(at.Path)
	}
	if !slices.ContainsFunc(p.plan.LeftAlone, func(left LeftAlone) bool { return left.Path == path }) {
		origin = claim.Origin{Owner: origin.Owner, Part: origin.Part}
		p.leaveAlone(LeftAlone{Origin: origin, Path: path, Reason: reason, Refused: true})
	}
}

// reach resolves a slot's path, and reports whether that worked and is not refused.
func (p *planner) reach(at claim.Slot) (path string, ok bool) {
	path, err := p.resolve(at)
	return path, err == nil && !p.refused(path)
}

// reachFile finds or adds a slot's file, or returns nil if it cannot be reached.
func (p *planner) reachFile(at claim.Slot) *file {
	path, ok := p.reach(at)
	if !ok {
		return nil
	}
	return p.fileAt(path, at)
}

func (p *planner) fileAt(resolved string, at claim.Slot) *file {
	id := idOf(resolved, at.Kind)
	f := p.byID[id]
	if f == nil {
		f = &file{fileID: id, shown: at.Path, byAddress: map[string]*slot{}}
		p.byID[id] = f
		p.files = append(p.files, f)
	}
	return f
}

func (f *file) slotAt(at claim.Slot, origin claim.Origin) *slot {
	address := at.Address()
	s := f.byAddress[address]
	if s == nil {
		s = &slot{Slot: at, Origin: origin, file: f, past: &noRecord}
		f.byAddress[address] = s
		f.slots = append(f.slots, s)
	}
	return s
}
