package backup

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"playbook/internal/fsutil"
	"playbook/internal/machine"
	"playbook/internal/plan"
	"playbook/internal/receipt"
)

// recentBackups is how many stay, beside the first.
const recentBackups = 20

// Run is a plan that is about to be carried out, and where its records go.
type Run struct {
	Plan    *plan.Plan
	Old     receipt.Receipt
	Store   receipt.Store
	Own     machine.Folder
	Command string // for the backup's manifest
	SaveAll bool   // the backup alone must be able to undo the run
}

// Take returns the folder to write before a run, and its name. The name is empty if the run needs no backup.
func Take(run Run) (name string, folder fsutil.Node, err error) {
	m := manifest{Version: version, Time: nextStamp(run.Own), Command: run.Command, Project: run.Store.Committed}
	folder = fsutil.Node{Type: fsutil.Folder, Mode: 0o700}
	add := func(name string, node fsutil.Node) { folder.Insert(strings.Split(name, "/"), node, 0o700) }

	top := fsutil.Real(run.Store.Base)
	keptDir := fsutil.Real(run.Own.Kept())
	for _, write := range run.Plan.Writes {
		listed := listedPath(top, write.Path)
		isNew := write.Before.Type == fsutil.Absent
		// A link of playbook's has no content to save, and the next sync makes it again.
		isOurLink := write.Before.Type == fsutil.Link && strings.HasPrefix(write.Before.Target, run.Own.Current())
		switch {
		case filepath.Dir(write.Path) == keptDir && write.After.Type == fsutil.Absent:
			add(keptName+"/"+filepath.Base(write.Path), write.Before)
		case write.FolderOnly() && isNew && !write.Own:
			m.Folders = append(m.Folders, listed)
		case write.Own, write.Bookkeeping, isOurLink && !run.SaveAll:
			continue
		case isNew:
			m.Created = append(m.Created, listed)
		default:
			m.Files = append(m.Files, savedFile{listed, copyName(listed), write.Before.Fingerprint()})
			add(copyName(listed), write.Before)
		}
	}
	if m.Files == nil && !run.SaveAll {
		return "", fsutil.Node{}, nil
	}

	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return "", fsutil.Node{}, err
	}
	add(manifestName, fsutil.NewFile(append(text, '\n'), 0o600))
	if !run.Old.Empty() {
		add(receiptName, fsutil.NewFile(run.Store.Encode(receipt.Journal{Receipt: run.Old}), 0o600))
	}
	if !run.Store.Committed {
		// The home folder may be a git repo, and backups outlive the file that hides playbook's folder from it.
		add(".gitignore", fsutil.NewFile([]byte("*\n"), 0o600))
	}
	return m.Time.Format(stampLayout), folder, nil
}

// nextStamp is now, or later if need be, so that names sort in the order of the runs whatever the clock does.
func nextStamp(own machine.Folder) time.Time {
	stamp := time.Now().UTC().Truncate(time.Microsecond)
	names := Names(own)
	if names == nil {
		return stamp
	}
	last, _ := time.Parse(stampLayout, names[len(names)-1]) // Names has checked it.
	if stamp.After(last) {
		return stamp
	}
	return last.Add(time.Microsecond)
}

// Surplus names the backups to drop: all but the first and the most recent ones.
func Surplus(own machine.Folder) []string {
	names := Names(own)
	if len(names) <= 1+recentBackups {
		return nil
	}
	return names[1 : len(names)-recentBackups]
}
