package plan

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// draft is the disk as the run would leave it. Each path is read once.
type draft struct {
	entries map[string]*entry
	written []*entry
}

type entry struct {
	path          string
	before, after fsutil.Node
	loaded        bool
	written       bool
	bookkeeping   bool
	newMode       bool
	parts         []claim.Part // that need the write
}

func (e *entry) changed() bool { return e.written && (e.newMode || !e.before.Equal(e.after)) }

// stat returns a path's entry, perhaps without its content.
func (d *draft) stat(path string) (*entry, error) {
	if known := d.entries[path]; known != nil {
		return known, nil
	}
	node, err := fsutil.Stat(path)
	if err != nil {
		return nil, err
	}
	d.entries[path] = newEntry(path, node)
	return d.entries[path], nil
}

func newEntry(path string, node fsutil.Node) *entry {
	return &entry{path: path, before: node, after: node, loaded: node.Type == fsutil.Absent || node.Type == fsutil.Link}
}

// statAll is stat for many files at once. One that fails is left for stat to report in its turn.
func (d *draft) statAll(files []*file) {
	found := make([]*entry, len(files))
	fsutil.InShares(len(files), func(from, to int) {
		for i := from; i < to; i++ {
			if path := files[i].path; files[i].whole && d.entries[path] == nil {
				if node, err := fsutil.Stat(path); err == nil {
					found[i] = newEntry(path, node)
				}
			}
		}
	})
	for _, e := range found {
		if e != nil {
			d.entries[e.path] = e
		}
	}
}

func (d *draft) load(path string) (fsutil.Node, error) {
	e, err := d.stat(path)
	if err != nil {
		return fsutil.Node{}, err
	}
	if !e.loaded && !e.written {
		if e.before, err = fsutil.Load(path); err != nil {
			return fsutil.Node{}, err
		}
		e.after, e.loaded = e.before, true
	}
	return e.after, nil
}

// put changes a path that has been read.
func (d *draft) put(path string, node fsutil.Node, origin claim.Origin) *entry {
	e := d.entries[path]
	e.after = node
	if !e.written {
		e.written = true
		d.written = append(d.written, e)
	}
	e.need(origin.Part)
	return e
}

func (e *entry) need(part claim.Part) {
	if part != "" && !slices.Contains(e.parts, part) {
		e.parts = append(e.parts, part)
	}
}

func (p *planner) own(path string) bool {
	return slices.ContainsFunc(p.OwnDirs, func(dir string) bool {
		_, inside := fsutil.Within(dir, path)
		return inside
	})
}

// settleFolders makes the folders that new files need, and removes those of ours that end up empty.
func (p *planner) settleFolders() error {
	emptied := map[string]bool{}
	for _, e := range slices.Clone(p.draft.written) {
		if e.after.Type != fsutil.Absent {
			if err := p.makeParents(e.path); err != nil {
				return err
			}
			continue
		}
		p.addOwnParents(emptied, e.path)
	}
	// An interrupted run may have removed a file of playbook's own, and not yet its folder.
	for _, f := range p.files {
		if f.whole && f.slots != nil && f.slots[0].Owner == "" && f.slots[0].want == nil {
			p.addOwnParents(emptied, f.path)
		}
	}
	maps.Copy(emptied, p.created)
	// A folder sorts before its contents, so backwards is deepest first.
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(emptied))) {
		if err := p.removeIfEmpty(path); err != nil {
			return err
		}
	}
	p.plan.Receipt.Created = slices.Sorted(maps.Keys(p.created))
	if !p.Forget {
		maps.DeleteFunc(p.removed, func(path string, _ bool) bool { return p.created[path] })
		p.plan.Receipt.Removed = slices.Sorted(maps.Keys(p.removed))
	}
	return nil
}

func (p *planner) addOwnParents(folders map[string]bool, path string) {
	for dir := filepath.Dir(path); p.own(dir) && dir != p.StateDir; dir = filepath.Dir(dir) {
		folders[dir] = true
	}
}

func (p *planner) makeParents(path string) error {
	dir := filepath.Dir(path)
	e, err := p.draft.stat(dir)
	if err != nil || e.after.Type == fsutil.Folder {
		return err
	}
	if e.after.Type != fsutil.Absent {
		return fault.New("is not a folder").In(dir).Try("Move it out of the way.")
	}
	folder := fsutil.Node{Type: fsutil.Folder, Mode: 0o777}
	if !p.own(dir) {
		p.created[dir] = true
	} else if _, kept := fsutil.Within(p.KeptDir, dir); kept {
		folder.Mode = 0o700
	}
	p.draft.put(dir, folder, claim.Origin{}).bookkeeping = true
	return p.makeParents(dir)
}

func (p *planner) removeIfEmpty(path string) error {
	if p.paths.Real(filepath.Dir(path)) != filepath.Dir(path) {
		delete(p.created, path) // The user moved it and left a link, so it is theirs now.
		return nil
	}
	e, err := p.draft.stat(path)
	if err != nil {
		return err
	}
	if e.after.Type == fsutil.Folder && !e.written && p.endsEmpty(path) {
		p.draft.put(path, fsutil.Node{}, claim.Origin{}).bookkeeping = true
	}
	if e.after.Type == fsutil.Absent && p.created[path] {
		p.removed[path] = true
	}
	if e.after.Type == fsutil.Absent || e.after.Type == fsutil.Link {
		delete(p.created, path)
	}
	return nil
}

func (p *planner) endsEmpty(dir string) bool {
	for _, e := range p.draft.written {
		if e.after.Type != fsutil.Absent && filepath.Dir(e.path) == dir {
			return false
		}
	}
	folder, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer folder.Close()
	for {
		names, err := folder.Readdirnames(16)
		for _, name := range names {
			if e := p.draft.entries[filepath.Join(dir, name)]; e == nil || e.after.Type != fsutil.Absent {
				return false
			}
		}
		if err != nil {
			return true
		}
	}
}

// order checks that every write can be made, and sorts them so that nothing ever points at what is missing.
func (p *planner) order(receiptPath string) error {
	writable := map[string]bool{}
	p.plan.Writes = make([]Write, 0, len(p.draft.written))
	for _, e := range p.draft.written {
		if !e.changed() {
			continue
		}
		own := p.own(e.path)
		if !own {
			if err := p.checkWritable(e, writable); err != nil {
				return err
			}
		}
		p.plan.Writes = append(p.plan.Writes, Write{
			Path: e.path, Before: e.before, After: e.after, Own: own, NewMode: e.newMode, Bookkeeping: e.bookkeeping,
		})
	}
	phase := func(w *Write) int {
		switch {
		case w.Bare() && w.After.Type == fsutil.Folder:
			return 0
		case w.Bare():
			return 5
		case w.Path == receiptPath:
			return 4
		case !w.Own:
			return 2
		case w.After.Type == fsutil.Absent:
			return 3
		}
		return 1
	}
	slices.SortStableFunc(p.plan.Writes, func(a, b Write) int {
		if order := cmp.Compare(phase(&a), phase(&b)); order != 0 || !a.Bare() {
			return order
		} else if a.After.Type == fsutil.Absent {
			a, b = b, a
		}
		return strings.Compare(a.Path, b.Path)
	})
	return nil
}

// Bare reports whether the write only makes or removes an empty folder.
func (w *Write) Bare() bool {
	return w.Bookkeeping && w.Before.Children == nil && w.After.Children == nil &&
		(w.Before.Type == fsutil.Folder || w.After.Type == fsutil.Folder)
}

func (p *planner) checkWritable(e *entry, known map[string]bool) error {
	dir := filepath.Dir(e.path)
	if !known[dir] {
		// The nearest folder that exists decides.
		nearest := dir
		for parent := p.draft.entries[nearest]; parent != nil && parent.before.Type != fsutil.Folder; parent = p.draft.entries[nearest] {
			nearest = filepath.Dir(nearest)
		}
		if !fsutil.Writable(nearest) {
			if e.before.Type == fsutil.File {
				return p.readOnly(e.path, "is in a read-only folder", e)
			}
			return p.readOnly(nearest, "is read-only", e)
		}
		known[dir] = true
	}
	if e.before.Type == fsutil.File && e.after.Type == fsutil.File && !fsutil.Writable(e.path) {
		return p.readOnly(e.path, "is read-only", e)
	}
	return nil
}

func (p *planner) readOnly(path, problem string, e *entry) error {
	failure := fault.New("%s", problem).In(path)
	if p.uninstalling() || e.parts == nil {
		return failure.Try("Make it writable.")
	}
	names := make([]string, len(e.parts))
	for i, part := range e.parts {
		names[i] = string(part)
	}
	return failure.Try("Make it writable, or leave it out with `playbook install --skip %s`.", strings.Join(names, ","))
}
