package plan

import (
	"bytes"
	"io/fs"
	"time"

	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// planShared plans a shared file: a text with a block, or a document.
func (p *planner) planShared(f *file) error {
	old, err := p.loadShared(f.path)
	if err != nil {
		return p.failUnlessFileIsDormant(err, f)
	}
	var content []byte
	if f.slots != nil && f.slots[0].Kind == claim.Block {
		block := &blockEditor{markers: p.in.Block, text: old.Content, slot: f.slots[0]}
		err = p.planSlot(block.slot, block)
		content = block.text
	} else {
		content, err = p.planDocument(f, old.Content)
	}
	if err != nil {
		return err
	}

	p.putShared(f.path, old, content)
	state := p.draft.paths[f.path]
	for _, s := range f.slots {
		if s.changed {
			state.neededBy(s.Part)
		}
		startsPrivate := s.claimed() && (s.want.Private || s.want.Confidential)
		if startsPrivate && old.Type == fsutil.Absent {
			state.after.Mode &= 0o600
		}
	}
	p.planMode(f, state)

	f.record.Path = f.shown
	if f.record.History != nil || f.record.Inherited || f.record.Mode != 0 {
		p.plan.Receipt.Files = append(p.plan.Receipt.Files, f.record)
	}
	return nil
}

func (p *planner) loadShared(path string) (fsutil.Node, error) {
	state, err := p.draft.stat(path)
	if err != nil {
		return fsutil.Node{}, err
	}
	if !isFileOrAbsent(state.after) {
		return fsutil.Node{}, fault.New("is not a regular file").Try("Move it out of the way.")
	}
	return p.draft.load(path)
}

// failUnlessFileIsDormant is failUnlessDormant for a whole file, whose containers are carried over too.
func (p *planner) failUnlessFileIsDormant(err error, f *file) error {
	err = p.failUnlessDormant(err, f.slots...)
	if err == nil && p.keepsRetired() {
		p.plan.Receipt.Containers = append(p.plan.Receipt.Containers, f.containers...)
	}
	return err
}

// putShared writes a shared file's new content. One that playbook created goes when nothing is left in it.
func (p *planner) putShared(path string, old fsutil.Node, content []byte) {
	if p.created[path] && len(bytes.TrimSpace(content)) == 0 {
		p.draft.put(path, fsutil.Node{})
		return
	}
	if bytes.Equal(content, old.Content) {
		return
	}
	if old.Type == fsutil.Absent {
		p.created[path] = true
	}
	p.draft.put(path, withContent(old, content, 0o666))
}

// withContent is a file after an edit. If there was none, it has the given mode.
func withContent(old fsutil.Node, content []byte, mode fs.FileMode) fsutil.Node {
	if old.Type == fsutil.Absent {
		return fsutil.NewFile(content, mode)
	}
	old.Content = content
	old.Modified = time.Time{}
	return old
}
