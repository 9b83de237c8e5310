package apply

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"playbook/internal/backup"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/machine"
)

// madeName is a file that holds how many folders were created for playbook's own, that one included.
const madeName = ".made"

// IgnoreName is the file that hides the kept folder from git once playbook's own has gone.
const IgnoreName = ".gitignore"

// MakeOwn makes playbook's own folder. It appears at once with its missing parents, and with the count of them.
func MakeOwn(own machine.Folder) error {
	missing := missingFolders(fsutil.Real(string(own)))
	if missing == nil {
		return nil
	}
	var names []string
	for _, dir := range missing[1:] {
		names = append(names, filepath.Base(dir))
	}
	count := fsutil.NewFile([]byte(strconv.Itoa(len(missing))+"\n"), 0o600)
	outermost := fsutil.Node{Type: fsutil.Folder, Mode: 0o700}
	outermost.Insert(append(names, madeName), count, 0o700)

	staged := stagedName(missing[0])
	err := create(staged, outermost, nil)
	if err == nil {
		err = os.Rename(staged, missing[0])
	}
	if err != nil {
		_ = fsutil.RemoveAll(staged)
		return fsutil.Failure(string(own), "create", err)
	}
	return nil
}

// CheckOwn refuses a folder that holds somebody else's files, since playbook treats all that is in it as its own.
func CheckOwn(own machine.Folder) error {
	hasInstall := fsutil.Exists(own.Binary()) && fsutil.Exists(own.Rules())
	if hasInstall || fsutil.Exists(filepath.Join(string(own), madeName)) {
		return nil
	}
	leftovers := []string{own.Backups(), own.Kept(), own.State(), own.Sources(), own.Automations()}
	entries, _ := os.ReadDir(string(own))
	for _, entry := range entries {
		path := filepath.Join(string(own), entry.Name())
		if !slices.Contains(leftovers, path) && !isTemporary(path) && !fsutil.IsLitter(entry.Name()) {
			return fault.New("holds %s, which is not playbook's", entry.Name()).In(string(own)).
				Try("Set PLAYBOOK_HOME to a folder that is new or empty.")
		}
	}
	return nil
}

// PutOwn replaces one file of playbook's own folder in one step, making the folder if need be.
// An absent node removes the file.
func PutOwn(own machine.Folder, path string, node fsutil.Node) error {
	if node.Type != fsutil.Absent {
		if err := MakeOwn(own); err != nil {
			return err
		}
	}
	written, err := replaceOwn(path, node)
	if err != nil {
		return err
	}
	return written.dropSpare()
}

// ClearOwn empties playbook's own folder once nothing is installed, apart from the backups and the kept folder.
// purge removes the backups too.
func ClearOwn(own machine.Folder, purge bool) error {
	doomed := []string{
		own.State(), own.Sources(), stagedName(own.Backups()),
		own.Policy(), own.Current(), own.Ignore(), own.Binary(), // The plan has removed these, if it had a receipt.
	}
	for _, path := range doomed {
		if err := fsutil.RemoveAll(path); err != nil {
			return fsutil.Failure(path, "remove", err)
		}
	}
	_ = os.Remove(filepath.Dir(own.Binary())) // if it is empty
	if err := hideKept(own); err != nil {
		return fsutil.Failure(own.Kept(), "write", err)
	}
	return RemoveOwnIfEmpty(own, purge)
}

// hideKept gives the kept folder an ignore file for as long as it holds anything else.
func hideKept(own machine.Folder) error {
	ignore := filepath.Join(own.Kept(), IgnoreName)
	kept, _ := os.ReadDir(own.Kept())
	switch {
	case len(kept) > 0 && !fsutil.Exists(ignore):
		return createNew(ignore, fsutil.NewFile([]byte("*\n"), 0o600), nil)
	case len(kept) == 1:
		return fsutil.RemoveAll(ignore)
	}
	return nil
}

// RemoveOwnIfEmpty removes playbook's own folder, and the parents made for it, if nothing else is in it.
// purge removes the backups first.
func RemoveOwnIfEmpty(own machine.Folder, purge bool) error {
	dir := fsutil.Real(string(own))
	countFile := filepath.Join(dir, madeName)
	if err := keepOrPurgeBackups(own, countFile, purge); err != nil {
		return fsutil.Failure(own.Backups(), "remove", err)
	}
	_ = os.Remove(own.Kept()) // if it is empty

	text, _ := os.ReadFile(countFile) // With no count, playbook made no folder.
	made, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	top := countFile
	for ; made > 0 && isOnlyEntry(top); made-- {
		top = filepath.Dir(top)
	}
	// One rename takes it all away, so that a kill cannot leave folders whose count has gone.
	if top != countFile {
		if err := os.Rename(top, stagedName(top)); err != nil {
			return fsutil.Failure(top, "remove", err)
		}
	}
	// This also clears what a killed run left of making or removing the folder.
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if err := fsutil.RemoveAll(stagedName(dir)); err != nil {
			return fsutil.Failure(stagedName(dir), "remove", err)
		}
	}
	return nil
}

// keepOrPurgeBackups stores the count file in the first backup, so that only backups remain.
// A purge takes it out again, and removes them.
func keepOrPurgeBackups(own machine.Folder, countFile string, purge bool) error {
	names := backup.Names(own)
	if names == nil {
		_ = os.Remove(own.Backups()) // if it is empty
		return nil
	}
	stored := filepath.Join(own.Backups(), names[0], madeName)
	if !purge {
		return renameIfThere(countFile, stored)
	}
	if err := renameIfThere(stored, countFile); err != nil {
		return err
	}
	if err := os.Rename(own.Backups(), stagedName(own.Backups())); err != nil {
		return err
	}
	return fsutil.RemoveAll(stagedName(own.Backups()))
}

func renameIfThere(from, to string) error {
	if err := os.Rename(from, to); !fsutil.IsAbsent(err) {
		return err
	}
	return nil
}

func isOnlyEntry(path string) bool {
	entries, err := os.ReadDir(filepath.Dir(path))
	return err == nil && len(entries) == 1
}
