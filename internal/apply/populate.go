package apply

import (
	"errors"
	"path/filepath"

	"playbook/internal/fsutil"
	"playbook/internal/plan"
)

// Populate makes dir if need be, and adds all of the entries to it, or none. It replaces nothing.
func Populate(dir string, entries []fsutil.Child) error {
	dir = fsutil.Real(dir)
	var steps []step
	for _, missing := range missingFolders(dir) {
		folder := &plan.Write{Path: missing, After: fsutil.Node{Type: fsutil.Folder, Mode: 0o777}, Bookkeeping: true}
		steps = append(steps, step{Write: folder})
	}
	for _, entry := range entries {
		steps = append(steps, step{Write: &plan.Write{Path: filepath.Join(dir, entry.Name), After: entry.Node}})
	}
	if err := carryOut(steps); err != nil {
		return errors.Join(err, undo(steps))
	}
	return nil
}

// missingFolders lists dir and those of its parents that do not exist, outermost first.
func missingFolders(dir string) []string {
	parent := filepath.Dir(dir)
	if fsutil.Exists(dir) || parent == dir {
		return nil
	}
	return append(missingFolders(parent), dir)
}
