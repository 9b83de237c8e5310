// Package backup decides what a backup holds, reads backups, and plans restores. Package apply does the writing.
//
// A backup is a folder named by a timestamp, with a copy of each file of the user's that one run changed or removed.
// Its manifest lists those, and what the run created. A listed path is one as a manifest spells it: relative to the
// home folder or the project if it is inside, and otherwise absolute.
package backup

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/machine"
	"playbook/internal/receipt"
)

const (
	version     = 1 // of the manifest's format
	stampLayout = "20060102T150405.000000Z"

	// What a backup holds beside the copies.
	manifestName = "manifest.json"
	receiptName  = ".install/receipt.json" // the receipt of that time
	keptName     = ".install/kept"         // the originals that the run took out of the kept folder

	pickAnother = "Pick another backup, or copy the files out of this one by hand."
)

// manifest describes one backup. Its paths are listed paths.
type manifest struct {
	Version int         `json:"version"`
	Time    time.Time   `json:"time"`
	Command string      `json:"command"`
	Project bool        `json:"project,omitempty"`
	Files   []savedFile `json:"files"`
	Created []string    `json:"created,omitempty"` // what was not there before the run
	Folders []string    `json:"folders,omitempty"` // the folders that it made on the way
}

// savedFile is a file, link or folder as it was before a run.
type savedFile struct {
	Path        string `json:"path"`
	Copy        string `json:"copy"` // relative to the backup
	Fingerprint string `json:"is"`
}

func (m manifest) savedPaths() (listed []string) {
	for _, file := range m.Files {
		listed = append(listed, file.Path)
	}
	return listed
}

// Backup is one folder of backups/.
type Backup struct {
	manifest
	Name string // its timestamp
	dir  string
	top  string // what its listed paths are relative to, resolved
}

// Names lists the backups, oldest first.
func Names(own machine.Folder) []string {
	entries, _ := os.ReadDir(own.Backups())
	var names []string
	for _, entry := range entries {
		if _, err := time.Parse(stampLayout, entry.Name()); err == nil {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Summary is what `playbook backups` says of one backup.
type Summary struct {
	Timestamp string    `json:"timestamp"`
	Time      time.Time `json:"time,omitzero"`
	Command   string    `json:"command,omitempty"` // the run that it was made before
	Dir       string    `json:"dir"`
	Saved     []string  `json:"saved"`
	Created   []string  `json:"created"`
	Problem   string    `json:"problem,omitempty"` // why it cannot be restored
}

// List sums up a scope's backups, oldest first.
func List(scope harness.Scope) []Summary {
	summaries := []Summary{}
	for _, name := range Names(scope.Own()) {
		b, err := read(scope, name)
		summary := Summary{Timestamp: name, Dir: b.dir, Saved: []string{}, Created: []string{}}
		if err != nil {
			summary.Problem = fault.From(err).Err.Error()
		} else {
			summary.Time = b.Time
			summary.Command = b.Command
			summary.Saved = b.pathsOf(b.savedPaths())
			summary.Created = b.pathsOf(b.Created)
		}
		summaries = append(summaries, summary)
	}
	return summaries
}

// read reads a manifest, and refuses one that playbook would not have written in this scope.
func read(scope harness.Scope, name string) (Backup, error) {
	b := Backup{Name: name, dir: filepath.Join(scope.Own().Backups(), name), top: fsutil.Real(scope.Top)}
	path := filepath.Join(b.dir, manifestName)
	text, err := fsutil.ReadFile(path)
	if err != nil {
		return b, err
	}
	err = json.Unmarshal(text, &b.manifest)
	var failure *fault.Error
	switch {
	case text == nil:
		failure = fault.New("the backup's manifest is missing")
	case b.Version > version:
		return b, fault.New("written by a newer playbook (format %d)", b.Version).In(path).Try("Upgrade playbook.")
	case err != nil:
		failure = fault.New("damaged: %w", err)
	default:
		failure = b.check(scope)
	}
	if failure != nil {
		return b, failure.In(path).Try(pickAnother)
	}
	return b, nil
}

func (m manifest) check(scope harness.Scope) *fault.Error {
	switch {
	case m.Version < 1 || len(m.Files)+len(m.Created) == 0:
		return fault.New("is not the manifest of a playbook backup")
	case m.Project && !scope.Shared():
		return fault.New("belongs to a project, not to a home folder")
	case !m.Project && scope.Shared():
		return fault.New("belongs to a home folder, not to a project")
	}
	for _, file := range m.Files {
		if file.Copy != copyName(file.Path) {
			return fault.New("has the copy of %q in the wrong place", file.Path)
		}
	}
	for _, listed := range slices.Concat(m.Created, m.Folders, m.savedPaths()) {
		if !m.mayList(filepath.FromSlash(listed)) {
			return fault.New("names %q, where playbook writes nothing", listed)
		}
	}
	return nil
}

// mayList accepts a clean path below the top. A home folder's backup may also list an absolute one.
func (m manifest) mayList(path string) bool {
	if path != filepath.Clean(path) || path == filepath.Dir(path) {
		return false
	}
	return filepath.IsLocal(path) || filepath.IsAbs(path) && !m.Project
}

// load reads a saved file, link or folder, and checks that it is whole.
func (b Backup) load(file savedFile) (fsutil.Node, error) {
	path := filepath.Join(fsutil.Real(b.dir), file.Copy)
	node, err := fsutil.Load(path)
	if err != nil {
		return node, err
	}
	behindLink := fsutil.Real(filepath.Dir(path)) != filepath.Dir(path)
	if node.Type == fsutil.Absent || node.Fingerprint() != file.Fingerprint || behindLink {
		failure := fault.New("damaged: this copy is missing, or is not as it was saved")
		return node, failure.In(filepath.Join(b.dir, file.Copy)).Try(pickAnother)
	}
	return node, nil
}

// loadReceipt is what was installed at the time. It is empty if nothing was, or if the backup does not say.
func (b Backup) loadReceipt(store receipt.Store) (receipt.Receipt, error) {
	store.File = filepath.Join(b.dir, receiptName)
	store.Journal = store.File
	journal, _, err := store.Load()
	return journal.Receipt, err
}

// FindOriginal finds an original that a run took out of the kept folder, or returns an absent node.
func FindOriginal(own machine.Folder, name string) fsutil.Node {
	for _, stamp := range slices.Backward(Names(own)) {
		node, err := fsutil.Load(filepath.Join(own.Backups(), stamp, keptName, name))
		if err == nil && node.Type != fsutil.Absent {
			return node
		}
	}
	return fsutil.Node{}
}

// listedPath spells a resolved path for a manifest.
func listedPath(top, path string) string {
	if rest, inside := fsutil.Within(top, path); inside {
		return filepath.ToSlash(rest)
	}
	return path
}

// pathOf is where a listed path is on this machine.
func (b Backup) pathOf(listed string) string {
	if filepath.IsAbs(listed) {
		return listed
	}
	return filepath.Join(b.top, listed)
}

func (b Backup) pathsOf(listed []string) []string {
	paths := make([]string, len(listed))
	for i := range listed {
		paths[i] = b.pathOf(listed[i])
	}
	return paths
}

// copyName is where in a backup the copy of a listed path goes.
func copyName(listed string) string {
	if !filepath.IsAbs(listed) {
		return listed
	}
	return "outside/" + strings.ReplaceAll(strings.TrimPrefix(filepath.ToSlash(listed), "/"), ":", "")
}
