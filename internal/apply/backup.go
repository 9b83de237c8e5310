package apply

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"playbook/internal/fsutil"
	"playbook/internal/machine"
	"playbook/internal/receipt"
)

const (
	// BackupVersion is the format of a backup's manifest.
	BackupVersion = 1
	// ManifestName is the file in each backup that lists its contents.
	ManifestName = "manifest.json"

	// installFolder holds, in a backup, the receipt of that time and the kept versions that the run gave back.
	installFolder = ".install"

	recentBackups = 20
	stampLayout   = "20060102T150405.000000Z"
)

// Manifest describes one backup.
type Manifest struct {
	Version int         `json:"version"`
	Time    time.Time   `json:"time"`
	Command string      `json:"command"`
	Project bool        `json:"project,omitempty"`
	Files   []SavedFile `json:"files"`
	Created []string    `json:"created,omitempty"` // what was not there before the run, spelled like SavedFile.Path
	Folders []string    `json:"folders,omitempty"` // the same for the folders that it made on the way
}

// SavedFile is a file, link or folder as it was before a run.
type SavedFile struct {
	Path        string `json:"path"` // relative to the home folder or the project, if it is inside
	Copy        string `json:"copy"` // relative to the backup
	Fingerprint string `json:"is"`
}

// BackupNames lists the backups, oldest first.
func BackupNames(own machine.Folder) []string {
	entries, _ := os.ReadDir(own.Backups())
	var names []string
	for _, entry := range entries {
		if _, err := time.Parse(stampLayout, entry.Name()); err == nil {
			names = append(names, entry.Name())
		}
	}
	return names
}

// backUp copies what the run is about to change or remove. Links that only go have no content to save.
func backUp(run Run) (string, error) {
	manifest := Manifest{Version: BackupVersion, Time: nextStamp(run.Own), Command: run.Command, Project: run.Store.Committed}
	folder := fsutil.Node{Type: fsutil.Folder, Mode: 0o700}
	base := fsutil.Real(run.Store.Base)
	kept := fsutil.Real(run.Own.Kept())
	for _, write := range run.Plan.Writes {
		ourLink := write.Before.Type == fsutil.Link && strings.HasPrefix(write.Before.Target, run.Own.Current())
		switch path := listed(base, write.Path); {
		case filepath.Dir(write.Path) == kept && write.After.Type == fsutil.Absent:
			folder.Insert([]string{installFolder, "kept", filepath.Base(write.Path)}, write.Before, 0o700)
		case write.Own:
		case write.Bare() && write.Before.Type == fsutil.Absent:
			manifest.Folders = append(manifest.Folders, path)
		case write.Bookkeeping || ourLink && !run.SaveAll:
		case write.Before.Type == fsutil.Absent:
			manifest.Created = append(manifest.Created, path)
		default:
			manifest.Files = append(manifest.Files, SavedFile{path, copyName(path), write.Before.Fingerprint()})
			folder.Insert(strings.Split(copyName(path), "/"), write.Before, 0o700)
		}
	}
	if manifest.Files == nil && !run.SaveAll {
		return "", nil
	}
	listing, err := json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return "", err
	}
	folder.Insert([]string{ManifestName}, fsutil.NewFile(append(listing, '\n'), 0o600), 0o700)
	if !run.Old.Empty() {
		records := fsutil.NewFile(run.Store.Encode(receipt.Journal{Receipt: run.Old}), 0o600)
		folder.Insert([]string{installFolder, "receipt.json"}, records, 0o700)
	}
	if !run.Store.Committed {
		folder.Insert([]string{IgnoreName}, fsutil.NewFile([]byte("*\n"), 0o600), 0o700)
	}

	path, staged := filepath.Join(run.Own.Backups(), manifest.Time.Format(stampLayout)), stagedName(run.Own.Backups())
	if err = create(staged, folder, nil); err == nil {
		if err = makeFolder(run.Own.Backups(), 0o700); err == nil || errors.Is(err, fs.ErrExist) {
			err = os.Rename(staged, path)
		}
	}
	if err != nil {
		_ = fsutil.RemoveAll(staged)
		_ = os.Remove(run.Own.Backups())
		return "", fsutil.Failure(run.Own.Backups(), "write a backup", err)
	}
	return path, nil
}

// Receipt is what was installed when the backup was made. It is empty if nothing was, or if the backup does not say.
func (b Backup) Receipt(store receipt.Store) (receipt.Receipt, error) {
	store.File = filepath.Join(b.Dir, installFolder, "receipt.json")
	store.Journal = store.File
	journal, _, err := store.Load()
	return journal.Receipt, err
}

// GivenBack finds a version of the user's that a run took out of the kept folder, or returns an absent node.
func GivenBack(own machine.Folder, name string) fsutil.Node {
	for _, backup := range slices.Backward(BackupNames(own)) {
		node, err := fsutil.Load(filepath.Join(own.Backups(), backup, installFolder, "kept", name))
		if err == nil && node.Type != fsutil.Absent {
			return node
		}
	}
	return fsutil.Node{}
}

// nextStamp is now, or later if need be, so that names sort in the order of the runs whatever the clock does.
func nextStamp(own machine.Folder) time.Time {
	stamp := time.Now().UTC().Truncate(time.Microsecond)
	if names := BackupNames(own); names != nil {
		if last, _ := time.Parse(stampLayout, names[len(names)-1]); !stamp.After(last) {
			return last.Add(time.Microsecond)
		}
	}
	return stamp
}

// pruneBackups keeps the first backup and the most recent ones.
func pruneBackups(own machine.Folder) {
	names := BackupNames(own)
	for i := 1; i < len(names)-recentBackups; i++ {
		dropBackup(filepath.Join(own.Backups(), names[i]))
	}
}

// dropBackup never leaves half a backup under its name. One that cannot be dropped does no harm.
func dropBackup(path string) {
	if path == "" {
		return
	}
	backups := filepath.Dir(path)
	if doomed := stagedName(backups); fsutil.RemoveAll(doomed) == nil && os.Rename(path, doomed) == nil {
		_ = fsutil.RemoveAll(doomed)
	}
	_ = os.Remove(backups)
}
