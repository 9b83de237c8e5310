package apply

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/machine"
)

// madeName is a file that holds how many folders were created for playbook's own, that one included.
const madeName = ".made"

// Prepare makes playbook's own folder. It appears at once with its missing parents, and with the count of them.
func Prepare(own machine.Folder) error {
	top := fsutil.Real(string(own))
	if fsutil.Exists(top) {
		return nil
	}
	folder := fsutil.Node{Type: fsutil.Folder, Mode: 0o700}
	steps := []string{madeName}
	for !fsutil.Exists(filepath.Dir(top)) && filepath.Dir(top) != top {
		steps, top = slices.Insert(steps, 0, filepath.Base(top)), filepath.Dir(top)
	}
	folder.Insert(steps, fsutil.NewFile([]byte(strconv.Itoa(len(steps))+"\n"), 0o600), 0o700)
	err := create(stagedName(top), folder, nil)
	if err == nil {
		err = os.Rename(stagedName(top), top)
	}
	if err != nil {
		_ = fsutil.RemoveAll(stagedName(top))
		return fsutil.Failure(string(own), "create", err)
	}
	return nil
}

// CheckOwn refuses a folder that holds somebody else's files, since playbook treats all that is in it as its own.
func CheckOwn(own machine.Folder) error {
	entries, _ := os.ReadDir(string(own))
	leftovers := []string{own.Backups(), own.Kept(), own.State(), own.Sources(), own.Automations()}
	if fsutil.Exists(filepath.Join(string(own), madeName)) || fsutil.Exists(own.Binary()) && fsutil.Exists(own.Rules()) {
		return nil
	}
	for _, entry := range entries {
		path := filepath.Join(string(own), entry.Name())
		if !slices.Contains(leftovers, path) && !isTemporary(path) && !fsutil.IsLitter(entry.Name()) {
			return fault.New("holds %s, which is not playbook's", entry.Name()).In(string(own)).
				Try("Set PLAYBOOK_HOME to a folder that is new or empty.")
		}
	}
	return nil
}

// Vacate clears playbook's own folder once nothing is installed, apart from the backups and what is kept.
func Vacate(own machine.Folder, purge bool) error {
	// The plan has removed the generated files already, unless the receipt was lost.
	doomed := []string{own.State(), own.Sources(), stagedName(own.Backups()), own.Policy(), own.Current(), own.Ignore(), own.Binary()}
	for _, path := range doomed {
		if err := fsutil.RemoveAll(path); err != nil {
			return fsutil.Failure(path, "remove", err)
		}
	}
	_ = os.Remove(filepath.Dir(own.Binary()))
	if err := hideKept(own); err != nil {
		return fsutil.Failure(own.Kept(), "write", err)
	}
	return Withdraw(own, purge)
}

// IgnoreName is the file that hides a backup, or what is kept, from git once playbook's own has gone.
const IgnoreName = ".gitignore"

func hideKept(own machine.Folder) error {
	ignore := filepath.Join(own.Kept(), IgnoreName)
	switch kept, _ := os.ReadDir(own.Kept()); {
	case len(kept) > 0 && !fsutil.Exists(ignore):
		return createNew(ignore, fsutil.NewFile([]byte("*\n"), 0o600), nil)
	case len(kept) == 1:
		return fsutil.RemoveAll(ignore)
	}
	return nil
}

// Withdraw removes playbook's own folder, and the parents made for it, if nothing else is in it.
func Withdraw(own machine.Folder, purge bool) error {
	dir := fsutil.Real(string(own))
	marker := filepath.Join(dir, madeName)
	if err := settleBackups(own, marker, purge); err != nil {
		return fsutil.Failure(own.Backups(), "remove", err)
	}
	_ = os.Remove(own.Kept())
	text, _ := os.ReadFile(marker)
	made, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	top := marker
	for ; made > 0 && onlyEntry(top); made-- {
		top = filepath.Dir(top)
	}
	if top != marker {
		if err := os.Rename(top, stagedName(top)); err != nil {
			return fsutil.Failure(top, "remove", err)
		}
	}
	// This also clears what a killed Prepare or Withdraw left.
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if err := fsutil.RemoveAll(stagedName(dir)); err != nil {
			return fsutil.Failure(stagedName(dir), "remove", err)
		}
	}
	return nil
}

// settleBackups purges the backups, or else stores the marker in the first of them, so that only they remain.
func settleBackups(own machine.Folder, marker string, purge bool) error {
	names := BackupNames(own)
	if names == nil {
		_ = os.Remove(own.Backups())
		return nil
	}
	from, to := marker, filepath.Join(own.Backups(), names[0], madeName)
	if purge {
		from, to = to, from
	}
	if err := os.Rename(from, to); err != nil && !fsutil.IsAbsent(err) || !purge {
		if fsutil.IsAbsent(err) {
			return nil
		}
		return err
	}
	if err := os.Rename(own.Backups(), stagedName(own.Backups())); err != nil {
		return err
	}
	return fsutil.RemoveAll(stagedName(own.Backups()))
}

func onlyEntry(path string) bool {
	entries, err := os.ReadDir(filepath.Dir(path))
	return err == nil && len(entries) == 1
}
