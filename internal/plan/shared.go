package plan

import (
	"bytes"
	"slices"
	"time"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// settleShared settles a file that playbook shares with the user: a text with a block, or a document.
func (p *planner) settleShared(f *file) error {
	node, err := p.loadShared(f)
	if err != nil {
		return p.failUnlessDormant(f, err)
	}
	var content []byte
	if f.slots != nil && f.slots[0].Kind == claim.Block {
		text := &block{p.Block, node.Content, f.slots[0]}
		err = p.settleSlot(text.slot, text)
		content = text.text
	} else {
		content, err = p.settleDocument(f, node.Content)
	}
	if err != nil {
		return err
	}
	p.putShared(f.path, node, content)
	e := p.draft.entries[f.path]
	for _, s := range f.slots {
		if s.touched {
			e.need(s.Part)
		}
		if s.want != nil && (s.want.Private || s.want.Confidential) && node.Type == fsutil.Absent {
			e.after.Mode &= 0o600
		}
	}
	p.settleMode(f, e)
	p.keepFileRecord(f)
	return nil
}

func (p *planner) loadShared(f *file) (fsutil.Node, error) {
	e, err := p.draft.stat(f.path)
	if err != nil {
		return fsutil.Node{}, err
	}
	if e.after.Type != fsutil.File && e.after.Type != fsutil.Absent {
		return fsutil.Node{}, fault.New("is not a regular file").Try("Move it out of the way.")
	}
	return p.draft.load(f.path)
}

// failUnlessDormant drops the error of a file that holds nothing of playbook's, as far as is known.
func (p *planner) failUnlessDormant(f *file, err error) error {
	if !allDormant(f.slots) {
		return err
	}
	for _, s := range f.slots {
		p.keepRetired(s)
	}
	if p.remembers() {
		p.plan.Receipt.Containers = append(p.plan.Receipt.Containers, f.containers...)
	}
	return nil
}

func (p *planner) keepFileRecord(f *file) {
	record := f.record
	record.Path = f.shown
	if record.History != nil || record.Inherited || record.Mode != 0 {
		p.plan.Receipt.Files = append(p.plan.Receipt.Files, record)
	}
}

// putShared writes a shared file's new content. One that we created goes when nothing is left in it.
func (p *planner) putShared(path string, old fsutil.Node, content []byte) {
	switch {
	case p.created[path] && len(bytes.TrimSpace(content)) == 0:
		p.draft.put(path, fsutil.Node{}, claim.Origin{})
	case bytes.Equal(content, old.Content):
	case old.Type == fsutil.Absent:
		p.created[path] = true
		p.draft.put(path, fsutil.NewFile(content, 0o666), claim.Origin{})
	default:
		old.Content, old.Modified = content, time.Time{}
		p.draft.put(path, old, claim.Origin{})
	}
}

// block holds the marked block of a text.
type block struct {
	markers edit.Block
	text    []byte
	slot    *slot
}

func (b *block) current() (string, error) {
	body, found, err := b.markers.Get(b.text)
	if !found {
		return "", err
	}
	return fsutil.Hash([]byte(body)), err
}

func (b *block) write() (err error) {
	b.text, err = b.markers.Set(b.text, b.slot.want.Text)
	return err
}

func (b *block) clear() (err error) {
	b.text, err = b.markers.Remove(b.text)
	return err
}

func (b *block) copy() (fsutil.Node, error) {
	body, _, err := b.markers.Get(b.text)
	return fsutil.NewFile([]byte(body+"\n"), 0o600), err
}

// A block is always ours, so an edit to it is rescued rather than displaced.
func (b *block) displace() (fsutil.Node, error) { return fsutil.Node{}, b.write() }
func (b *block) putBack(fsutil.Node) error      { return b.clear() }
func (b *block) equivalent() bool               { return false }

// document is a settings file being edited.
type document struct {
	edit.Document
	*file
	format edit.Format
	peeked map[string]*array // by key, as they were before the run
}

func (p *planner) settleDocument(f *file, text []byte) ([]byte, error) {
	d := &document{file: f, peeked: map[string]*array{}}
	if f.slots != nil {
		d.format = f.slots[0].Format
	} else {
		d.format = f.containers[0].Format
	}
	var err error
	if d.Document, err = edit.Parse(d.format, text); err != nil {
		return text, p.failUnlessDormant(f, err)
	}
	for _, s := range f.slots {
		s.enclosed = s.want == nil && d.insideOurValue(s)
	}
	d.detectOlderCopy()
	// One value may lie inside another, so what goes is settled before what comes.
	var going, others []*slot
	for _, s := range f.slots {
		if s.want == nil && s.Kind == claim.Value {
			going = append(going, s)
		} else {
			others = append(others, s)
		}
	}
	arrays := map[string]*array{}
	var inOrder []*array
	for _, s := range append(going, others...) {
		if s.Kind != claim.Element {
			if err := p.settleSlot(s, &value{d, s}); err != nil {
				return nil, err
			}
			continue
		}
		name := claim.Dotted(s.Key)
		if arrays[name] == nil {
			arrays[name] = &array{document: d, key: s.Key, shape: *s.Shape}
			inOrder = append(inOrder, arrays[name])
		}
		arrays[name].slots = append(arrays[name].slots, s)
	}
	for _, a := range inOrder {
		if err := p.settleArray(a); err != nil {
			return nil, err
		}
	}
	pruned := p.pruneContainers(d)
	touched := slices.ContainsFunc(f.slots, func(s *slot) bool { return s.touched })
	released := slices.ContainsFunc(f.slots, func(s *slot) bool {
		return s.live() && !s.installed && !s.records[0].Inherited
	})
	if p.remembers() && (touched || released) {
		d.rememberEntries()
	}
	if !pruned && !touched {
		return text, nil
	}
	return d.Bytes()
}

// insideOurValue reports whether a slot lies in a larger value of playbook's, as a timeout does in a server.
func (d *document) insideOurValue(inner *slot) bool {
	for length := 1; length < len(inner.Key); length++ {
		outer := d.byAddress[claim.Slot{Kind: claim.Value, Key: inner.Key[:length]}.Address()]
		if outer == nil {
			continue
		}
		past, recorded := outer.history()
		if recorded && past.Knows(d.peek(outer)) {
			return true
		}
	}
	return false
}

// value holds the value at one key.
type value struct {
	*document
	slot *slot
}

func (v *value) current() (string, error) {
	found, err := v.Get(v.slot.Key)
	if found == nil {
		return "", err
	}
	return claim.ValueFingerprint(found), err
}

func (v *value) write() error { return v.remember(v.Set(v.slot.Key, v.slot.want.Value)) }

func (v *value) clear() error {
	err := v.Delete(v.slot.Key)
	if err != nil || !v.slot.Needy {
		return err
	}
	// The table goes even if it holds a comment, since the harness does not start while it is empty.
	table := v.slot.Key[:len(v.slot.Key)-1]
	if rest, err := v.Get(table); err != nil || string(edit.Canonical(rest)) != "{}" {
		return err
	}
	return v.Delete(table)
}

func (v *value) displace() (fsutil.Node, error) {
	original, err := v.Displace(v.slot.Key, v.slot.want.Value)
	return fsutil.NewFile([]byte(original), 0o600), err
}

func (v *value) putBack(original fsutil.Node) error {
	return v.PutBack(v.slot.Key, string(original.Content))
}

func (v *value) equivalent() bool {
	found, err := v.Get(v.slot.Key)
	return err == nil && v.slot.want.Equivalent(found)
}

func (v *value) copy() (fsutil.Node, error) {
	found, err := v.Get(v.slot.Key)
	return fsutil.NewFile(found, 0o600), err
}
