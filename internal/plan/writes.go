package plan

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// Write turns one resolved path from Before into After.
type Write struct {
	Path          string
	Before, After fsutil.Node
	Own           bool // in playbook's own folders
	NewMode       bool // the file takes After's mode, whatever the umask
	Bookkeeping   bool // the receipt, a kept copy or a folder on the way: no change of its own
}

// FolderOnly reports whether the write only makes or removes an empty folder.
func (w *Write) FolderOnly() bool {
	isFolder := w.Before.Type == fsutil.Folder || w.After.Type == fsutil.Folder
	isEmpty := w.Before.Children == nil && w.After.Children == nil
	return w.Bookkeeping && isFolder && isEmpty
}

// The phases of a run. In this order nothing ever points at what is missing, and an original is in the kept folder
// for as long as it is not in its place.
const (
	makeFolders = iota
	writeOwnFiles
	changeUsersFiles
	removeOwnFiles
	writeReceipt
	removeFolders
)

func (w *Write) phase(receiptPath string) int {
	switch {
	case w.FolderOnly() && w.After.Type == fsutil.Folder:
		return makeFolders
	case w.FolderOnly():
		return removeFolders
	case w.Path == receiptPath:
		return writeReceipt
	case !w.Own:
		return changeUsersFiles
	case w.After.Type == fsutil.Absent:
		return removeOwnFiles
	}
	return writeOwnFiles
}

// listWrites turns the draft into writes, checks that each can be made, and puts them in order.
func (p *planner) listWrites(receiptPath string) error {
	writableDirs := map[string]bool{}
	for _, state := range p.draft.written {
		if !state.newMode && state.before.Equal(state.after) {
			continue
		}
		own := p.inOwnDir(state.path)
		if !own {
			if err := p.checkWritable(state, writableDirs); err != nil {
				return err
			}
		}
		p.plan.Writes = append(p.plan.Writes, Write{
			Path:        state.path,
			Before:      state.before,
			After:       state.after,
			Own:         own,
			NewMode:     state.newMode,
			Bookkeeping: state.bookkeeping,
		})
	}
	slices.SortStableFunc(p.plan.Writes, func(a, b Write) int {
		phase := a.phase(receiptPath)
		order := cmp.Compare(phase, b.phase(receiptPath))
		switch phase {
		case makeFolders:
			return cmp.Or(order, strings.Compare(a.Path, b.Path)) // parents first
		case removeFolders:
			return cmp.Or(order, strings.Compare(b.Path, a.Path)) // parents last
		}
		return order
	})
	return nil
}

func (p *planner) checkWritable(state *pathState, writableDirs map[string]bool) error {
	dir := filepath.Dir(state.path)
	if !writableDirs[dir] {
		nearest := p.nearestExisting(dir)
		if !fsutil.Writable(nearest) {
			if state.before.Type == fsutil.File {
				return p.readOnly(state.path, "is in a read-only folder", state)
			}
			return p.readOnly(nearest, "is read-only", state)
		}
		writableDirs[dir] = true
	}
	if bothFiles(state.before, state.after) && !fsutil.Writable(state.path) {
		return p.readOnly(state.path, "is read-only", state)
	}
	return nil
}

// nearestExisting is dir, or the folder in which the run starts to make it.
func (p *planner) nearestExisting(dir string) string {
	state := p.draft.paths[dir]
	if state == nil || state.before.Type == fsutil.Folder {
		return dir
	}
	return p.nearestExisting(filepath.Dir(dir))
}

func (p *planner) readOnly(path, problem string, state *pathState) error {
	failure := fault.New("%s", problem).In(path)
	if p.uninstalling() || state.parts == nil {
		return failure.Try("Make it writable.")
	}
	var names []string
	for _, part := range state.parts {
		names = append(names, string(part))
	}
	return failure.Try("Make it writable, or leave it out with `playbook install --skip %s`.", strings.Join(names, ","))
}
