package apply

import (
	"errors"
	"path/filepath"
	"slices"

	"playbook/internal/fsutil"
	"playbook/internal/machine"
	"playbook/internal/plan"
)

// Populate makes dir if need be, and adds all of the entries to it, or none. It replaces nothing.
func Populate(dir string, entries []fsutil.Child) error {
	dir = fsutil.Real(dir)
	var steps []step
	for missing := dir; !fsutil.Exists(missing) && missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		folder := &plan.Write{Path: missing, After: fsutil.Node{Type: fsutil.Folder, Mode: 0o777}, Bookkeeping: true}
		steps = slices.Insert(steps, 0, step{Write: folder})
	}
	for _, entry := range entries {
		steps = append(steps, step{Write: &plan.Write{Path: filepath.Join(dir, entry.Name), After: entry.Node}})
	}
	if err := carryOut(steps); err != nil {
		return errors.Join(err, undo(steps))
	}
	return nil
}

// PutOwn replaces one file of playbook's own folder in one step, making the folder if need be. An absent node removes it.
func PutOwn(own machine.Folder, path string, node fsutil.Node) error {
	if node.Type != fsutil.Absent {
		if err := Prepare(own); err != nil {
			return err
		}
	}
	written, err := replace(path, node)
	if err != nil {
		return err
	}
	return written.clean()
}
