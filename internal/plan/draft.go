package plan

import (
	"slices"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
)

// draft is the disk as the run would leave it. It reads a path when first asked, and remembers the answer.
type draft struct {
	paths   map[string]*pathState
	written []*pathState
}

// pathState is one resolved path in the draft.
type pathState struct {
	path          string
	before, after fsutil.Node
	loaded        bool // before has its content
	written       bool
	bookkeeping   bool         // see Write
	newMode       bool         // see Write
	parts         []claim.Part // that need the write, for the hint if it cannot be made
}

// assume sets what is at a path before the run, in place of reading it.
func (d *draft) assume(path string, node fsutil.Node) *pathState {
	state := &pathState{path: path, before: node, after: node}
	d.paths[path] = state
	return state
}

// stat returns a path's state, perhaps without its content.
func (d *draft) stat(path string) (*pathState, error) {
	if known := d.paths[path]; known != nil {
		return known, nil
	}
	node, err := fsutil.Stat(path)
	if err != nil {
		return nil, err
	}
	return d.remember(path, node), nil
}

// remember takes in what fsutil.Stat has said of a path.
func (d *draft) remember(path string, node fsutil.Node) *pathState {
	state := d.assume(path, node)
	state.loaded = node.Type == fsutil.Absent || node.Type == fsutil.Link
	return state
}

// statEntries reads ahead, in parallel, the paths of the files that are entries. Without it, a no-op sync of 500
// skills takes 1.05 times as long. A path that cannot be read is left for stat to report in its turn.
func (d *draft) statEntries(files []*file) {
	found := make([]*fsutil.Node, len(files))
	fsutil.InShares(len(files), func(from, to int) {
		for i := from; i < to; i++ {
			if !files[i].isEntry || d.paths[files[i].path] != nil {
				continue
			}
			if node, err := fsutil.Stat(files[i].path); err == nil {
				found[i] = &node
			}
		}
	})
	for i, node := range found {
		if node != nil {
			d.remember(files[i].path, *node)
		}
	}
}

// load returns what is at a path so far, with its content.
func (d *draft) load(path string) (fsutil.Node, error) {
	state, err := d.stat(path)
	if err != nil {
		return fsutil.Node{}, err
	}
	if !state.loaded && !state.written {
		state.before, err = fsutil.Load(path)
		if err != nil {
			return fsutil.Node{}, err
		}
		state.after = state.before
		state.loaded = true
	}
	return state.after, nil
}

// put changes a path that has been read. An absent node removes it.
func (d *draft) put(path string, node fsutil.Node) *pathState {
	state := d.paths[path]
	state.after = node
	if !state.written {
		state.written = true
		d.written = append(d.written, state)
	}
	return state
}

// putBookkeeping reads and changes a path that is not worth a line of the report.
func (d *draft) putBookkeeping(path string, node fsutil.Node) error {
	if _, err := d.load(path); err != nil {
		return err
	}
	d.put(path, node).bookkeeping = true
	return nil
}

// treatAsProgram has the draft replace or remove a binary without ever reading it.
func (s *pathState) treatAsProgram() {
	s.before.Type = fsutil.Program
	s.loaded = true
}

func (s *pathState) neededBy(part claim.Part) {
	if part != "" && !slices.Contains(s.parts, part) {
		s.parts = append(s.parts, part)
	}
}

func bothFiles(a, b fsutil.Node) bool { return a.Type == fsutil.File && b.Type == fsutil.File }

func isFileOrAbsent(node fsutil.Node) bool {
	return node.Type == fsutil.File || node.Type == fsutil.Absent
}
