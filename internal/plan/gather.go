package plan

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/disk"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/machine"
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
}

type fileID struct {
	path  string
	whole bool
}

// slot gathers the claims and records that meet in one place, however their paths are spelled.
type slot struct {
	claim.Slot
	claim.Origin
	want    *claim.Claim
	claims  []*claim.Claim
	records []*receipt.Record
	ours    bool
	stray   bool // found by looking, not named by a claim or a record
	touched bool
	vacancy string // see receipt.Record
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
	for i := range p.Places {
		p.search(&p.Places[i])
	}
	return nil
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
			f.slots = []*slot{{Slot: at, Origin: origin}}
		}
		return f.slots[0]
	}
	address := at.Address()
	if f.byAddress[address] == nil {
		if f.byAddress == nil {
			f.byAddress = map[string]*slot{}
		}
		f.byAddress[address] = &slot{Slot: at, Origin: origin}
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

// search looks in a place for what can only be playbook's. A place that cannot be read holds nothing to find.
func (p *planner) search(place *claim.Place) {
	if place.Kind == claim.Entry {
		p.searchLinks(place)
		return
	}
	f, _, _ := p.fileAt(place.Path, false, false)
	if f == nil {
		return
	}
	f.place = place
	if !p.uninstalling() {
		return
	}
	node, err := p.draft.stat(f.path)
	if err != nil || node.after.Type != disk.File {
		return
	}
	if place.Kind == claim.Block {
		text, _ := p.draft.load(f.path)
		if _, found, _ := p.Block.Get(text.Content); found {
			f.found(claim.Slot{Kind: claim.Block, Path: place.Path}, claim.Origin{Owner: place.Owner, Label: "rules"})
		}
	} else if place.Ours != nil {
		p.searchElements(f, place)
	}
}

func (f *file) found(at claim.Slot, origin claim.Origin) {
	s := f.slot(at, origin)
	s.ours, s.stray = true, s.want == nil && s.records == nil
}

func (p *planner) searchLinks(place *claim.Place) {
	dir, err := p.resolver.Target(place.Path)
	if err != nil {
		return
	}
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(-1)
	slices.Sort(names)
	for _, name := range names {
		path := dir + string(filepath.Separator) + name
		if p.byPath[fileID{path, true}] != nil {
			continue
		}
		// Under another name it is the user's alias, which stays for as long as it leads somewhere.
		target, err := os.Readlink(path)
		if err != nil || !p.pointsAtUs(target) || !p.uninstalling() && filepath.Base(target) != name {
			continue
		}
		at := claim.Slot{Kind: claim.Entry, Path: filepath.Join(place.Path, name)}
		if f, _, _ := p.fileAt(at.Path, true, false); f != nil {
			f.found(at, claim.Origin{Owner: place.Owner})
		}
	}
}

func (p *planner) pointsAtUs(target string) bool {
	_, inside := machine.Within(p.LinkedDir, target)
	return inside
}

func (p *planner) searchElements(f *file, place *claim.Place) {
	text, _ := p.draft.load(f.path)
	document, err := edit.Parse(place.Format, text.Content)
	if err != nil {
		return
	}
	for _, found := range place.Elements(document) {
		if place.Ours(found.ID) {
			f.found(found, claim.Origin{Owner: place.Owner, Label: claim.Dotted(found.Key)})
		}
	}
}

func (p *planner) settleFiles() error {
	p.draft.statAll(p.files)
	for _, f := range p.files {
		var err error
		if f.whole {
			err = p.settleSlot(f.slots[0], &wholeEntry{p, f.path, f.slots[0]})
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
