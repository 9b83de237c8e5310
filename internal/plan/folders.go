package plan

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// planFolders makes the folders that new files need, and removes those of playbook's that end up empty.
func (p *planner) planFolders() error {
	mayBeEmpty := map[string]bool{}
	addOwnParents := func(path string) {
		for dir := filepath.Dir(path); p.inOwnDir(dir) && dir != p.in.StateDir; dir = filepath.Dir(dir) {
			mayBeEmpty[dir] = true
		}
	}
	for _, state := range slices.Clone(p.draft.written) {
		if state.after.Type == fsutil.Absent {
			addOwnParents(state.path)
		} else if err := p.makeParents(state.path); err != nil {
			return err
		}
	}
	// An interrupted run may have removed a file of playbook's own, and not yet its folder.
	for _, f := range p.files {
		if f.isEntry && f.slots[0].Owner == "" && !f.slots[0].claimed() {
			addOwnParents(f.path)
		}
	}
	maps.Copy(mayBeEmpty, p.created)

	// A folder sorts before its contents, so backwards is deepest first.
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(mayBeEmpty))) {
		if err := p.removeIfEmpty(path); err != nil {
			return err
		}
	}
	p.plan.Receipt.Created = slices.Sorted(maps.Keys(p.created))
	if !p.in.ForgetRemoved {
		maps.DeleteFunc(p.removed, func(path string, _ bool) bool { return p.created[path] })
		p.plan.Receipt.Removed = slices.Sorted(maps.Keys(p.removed))
	}
	return nil
}

func (p *planner) makeParents(path string) error {
	dir := filepath.Dir(path)
	state, err := p.draft.stat(dir)
	if err != nil || state.after.Type == fsutil.Folder {
		return err
	}
	if state.after.Type != fsutil.Absent {
		return fault.New("is not a folder").In(dir).Try("Move it out of the way.")
	}
	folder := fsutil.Node{Type: fsutil.Folder, Mode: 0o777}
	if !p.inOwnDir(dir) {
		p.created[dir] = true
	} else if fsutil.Contains(p.in.KeptDir, dir) {
		folder.Mode = 0o700
	}
	p.draft.put(dir, folder).bookkeeping = true
	return p.makeParents(dir)
}

// removeIfEmpty also brings created and removed up to date for the path, which may be that of a shared file.
func (p *planner) removeIfEmpty(path string) error {
	parent := filepath.Dir(path)
	if p.disk.Real(parent) != parent {
		delete(p.created, path) // The user moved it and left a link, so it is theirs now.
		return nil
	}
	state, err := p.draft.stat(path)
	if err != nil {
		return err
	}
	if state.after.Type == fsutil.Folder && !state.written && p.endsEmpty(path) {
		p.draft.put(path, fsutil.Node{}).bookkeeping = true
	}
	gone := state.after.Type == fsutil.Absent
	if gone && p.created[path] {
		p.removed[path] = true
	}
	if gone || state.after.Type == fsutil.Link {
		delete(p.created, path)
	}
	return nil
}

// endsEmpty reports whether the run puts nothing into a folder, and removes all that is in it.
func (p *planner) endsEmpty(dir string) bool {
	for _, state := range p.draft.written {
		if state.after.Type != fsutil.Absent && filepath.Dir(state.path) == dir {
			return false
		}
	}
	folder, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer folder.Close()
	// The first name nearly always settles it, so a folder of many skills is not listed whole.
	for {
		names, err := folder.Readdirnames(1)
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		state := p.draft.paths[filepath.Join(dir, names[0])]
		if state == nil || state.after.Type != fsutil.Absent {
			return false
		}
	}
}
