package apply

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"playbook/internal/disk"
	"playbook/internal/machine"
)

const (
	// BackupVersion is the format of a backup's manifest.
	BackupVersion = 1
	// ManifestName is the file in each backup that lists its contents.
	ManifestName = "manifest.json"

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
	folder := disk.Node{Type: disk.Folder, Mode: 0o700}
	base := disk.Real(run.Store.Base)
	for _, write := range run.Plan.Writes {
		ourLink := write.Before.Type == disk.Link && strings.HasPrefix(write.Before.Target, run.Own.Current())
		switch path := listed(base, write.Path); {
		case write.Own:
		case write.Bare() && write.Before.Type == disk.Absent:
			manifest.Folders = append(manifest.Folders, path)
		case write.Bookkeeping || ourLink && !run.SaveAll:
		case write.Before.Type == disk.Absent:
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
	folder.Insert([]string{ManifestName}, disk.NewFile(append(listing, '\n'), 0o600), 0o700)
	if !run.Store.Committed {
		folder.Insert([]string{IgnoreName}, disk.NewFile([]byte("*\n"), 0o600), 0o700)
	}

	path, staged := filepath.Join(run.Own.Backups(), manifest.Time.Format(stampLayout)), stagedName(run.Own.Backups())
	if err = create(staged, folder, nil); err == nil {
		if err = os.MkdirAll(run.Own.Backups(), 0o700); err == nil {
			err = os.Rename(staged, path)
		}
	}
	if err != nil {
		_ = removeAll(staged)
		_ = os.Remove(run.Own.Backups())
		return "", disk.Failure(run.Own.Backups(), "write a backup", err)
	}
	return path, nil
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
	if doomed := stagedName(backups); removeAll(doomed) == nil && os.Rename(path, doomed) == nil {
		_ = removeAll(doomed)
	}
	_ = os.Remove(backups)
}
