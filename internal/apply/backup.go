package apply

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"playbook/internal/backup"
	"playbook/internal/fsutil"
)

// writeBackup saves what the run is about to change or remove. It returns the backup's folder, if one was needed.
// The folder appears whole or not at all.
func writeBackup(run Run) (string, error) {
	name, folder, err := backup.Take(run)
	if err != nil || name == "" {
		return "", err
	}
	backups := run.Own.Backups()
	path := filepath.Join(backups, name)
	staged := stagedName(backups)
	err = create(staged, folder, nil)
	if err == nil {
		err = makeFolder(backups, 0o700)
		if err == nil || errors.Is(err, fs.ErrExist) {
			err = os.Rename(staged, path)
		}
	}
	if err != nil {
		_ = fsutil.RemoveAll(staged)
		_ = os.Remove(backups) // if it is empty
		return "", fsutil.Failure(backups, "write a backup", err)
	}
	return path, nil
}

// dropBackup never leaves half a backup under its name. One that cannot be dropped does no harm.
func dropBackup(path string) {
	backups := filepath.Dir(path)
	doomed := stagedName(backups)
	if fsutil.RemoveAll(doomed) == nil && os.Rename(path, doomed) == nil {
		_ = fsutil.RemoveAll(doomed)
	}
	_ = os.Remove(backups) // if it is empty
}
