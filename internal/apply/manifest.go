package apply

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

const pickAnother = "Pick another backup, or copy the files out of this one by hand."

// Backup is one folder of backups/.
type Backup struct {
	Manifest
	Dir string
}

// ReadBackup reads a manifest, and refuses one that playbook would not have written in this scope.
func ReadBackup(dir string, project bool) (Backup, error) {
	backup, path := Backup{Dir: dir}, filepath.Join(dir, ManifestName)
	text, err := fsutil.ReadFile(path)
	if err != nil {
		return backup, err
	}
	var failure *fault.Error
	switch err = json.Unmarshal(text, &backup.Manifest); {
	case text == nil:
		failure = fault.New("the backup's manifest is missing")
	case backup.Version > BackupVersion:
		return backup, fault.New("written by a newer playbook (format %d)", backup.Version).In(path).Try("Upgrade playbook.")
	case err != nil:
		failure = fault.New("damaged: %w", err)
	case backup.Version < 1 || len(backup.Files)+len(backup.Created) == 0:
		failure = fault.New("is not the manifest of a playbook backup")
	case backup.Project != project:
		failure = fault.New("belongs to %s", map[bool]string{true: "a project, not to a home folder", false: "a home folder, not to a project"}[backup.Project])
	default:
		failure = backup.checkPaths()
	}
	if failure != nil {
		return backup, failure.In(path).Try(pickAnother)
	}
	return backup, nil
}

func (m Manifest) checkPaths() *fault.Error {
	paths := slices.Concat(m.Created, m.Folders)
	for _, file := range m.Files {
		if paths = append(paths, file.Path); file.Copy != copyName(file.Path) {
			return fault.New("has the copy of %q in the wrong place", file.Path)
		}
	}
	for _, path := range paths {
		native := filepath.FromSlash(path)
		if native != filepath.Clean(native) || native == filepath.Dir(native) || !filepath.IsLocal(native) && (m.Project || !filepath.IsAbs(native)) {
			return fault.New("names %q, where playbook writes nothing", path)
		}
	}
	return nil
}

// Load reads a saved file, link or folder, and checks that it is whole.
func (b Backup) Load(file SavedFile) (fsutil.Node, error) {
	path := filepath.Join(fsutil.Real(b.Dir), file.Copy)
	node, err := fsutil.Load(path)
	if err != nil {
		return node, err
	}
	if node.Type == fsutil.Absent || node.Fingerprint() != file.Fingerprint || fsutil.Real(filepath.Dir(path)) != filepath.Dir(path) {
		return node, fault.New("damaged: this copy is missing, or is not as it was saved").In(filepath.Join(b.Dir, file.Copy)).Try(pickAnother)
	}
	return node, nil
}

// listed spells a resolved path for a manifest.
func listed(base, path string) string {
	if rest, inside := fsutil.Within(base, path); inside {
		return filepath.ToSlash(rest)
	}
	return path
}

// copyName is where in a backup the copy of a listed path goes.
func copyName(path string) string {
	if !filepath.IsAbs(path) {
		return path
	}
	return "outside/" + strings.ReplaceAll(strings.TrimPrefix(filepath.ToSlash(path), "/"), ":", "")
}
