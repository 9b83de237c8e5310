// Package scaffold makes a new rules repo, from the starter or from what the user has today.
package scaffold

import (
	"io/fs"
	"os"
	"path"
	"strings"

	"playbook/internal/apply"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

// Repo is a rules repo in memory: its files by their slash-separated paths.
type Repo map[string]fsutil.Node

// FromStarter copies the starter.
func FromStarter(starter fs.FS) (Repo, error) {
	repo := Repo{}
	return repo, fs.WalkDir(starter, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(starter, name)
		repo[name] = fsutil.NewFile(text, 0o666)
		return err
	})
}

// CheckVacant refuses a folder that holds more than a repo does when it is new on a git host.
func CheckVacant(dir string) error {
	if node, err := fsutil.Stat(fsutil.Real(dir)); err != nil || node.Type == fsutil.Absent {
		return err
	} else if node.Type != fsutil.Folder {
		return fault.New("is not a folder").In(dir).Try("Name a folder that is new or empty.")
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fsutil.Failure(dir, "read", err)
	}
	for _, entry := range entries {
		name := strings.ToUpper(strings.TrimSuffix(entry.Name(), path.Ext(entry.Name())))
		if entry.Name() != ".git" && name != "README" && name != "LICENSE" && !fsutil.IsLitter(entry.Name()) {
			return fault.New("is not empty: it holds %s", entry.Name()).In(dir).Try("Name a folder that is new or empty.")
		}
	}
	return nil
}

// Write puts all of the repo into dir, or none of it.
func (r Repo) Write(dir string) error {
	var top fsutil.Node
	for _, name := range content.Names(r) {
		top.Insert(strings.Split(name, "/"), r[name], 0o777)
	}
	return apply.Populate(dir, top.Children)
}
