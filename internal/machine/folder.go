package machine

import (
	"path/filepath"
	"runtime"
)

// Folder is playbook's own folder. Its methods are the layout.
type Folder string

// Receipt records what is installed.
func (f Folder) Receipt() string { return f.join("receipt.json") }

// Journal exists while a run is making its changes.
func (f Folder) Journal() string { return f.join("journal.json") }

// Ignore keeps the folder out of a git repo that holds it.
func (f Folder) Ignore() string { return f.join(".gitignore") }

// Policy is the compiled guard policy.
func (f Folder) Policy() string { return f.join("policy.json") }

// Rules is the composed rules file.
func (f Folder) Rules() string { return f.join("AGENTS.md") }

// Current links to the rules repo in use: a checkout or a snapshot.
func (f Folder) Current() string { return f.join("current") }

// Sources holds the git cache and the snapshots.
func (f Folder) Sources() string { return f.join("sources") }

// Backups holds one folder per run that changed the user's files.
func (f Folder) Backups() string { return f.join("backups") }

// Kept holds the user's originals that are set aside, and their edits to playbook's own files. It is never pruned.
func (f Folder) Kept() string { return f.join("kept") }

// State holds what hooks and guard switches write: session state, switches and the failure log.
func (f Folder) State() string { return f.join("state") }

// Automations records what `playbook automation add` put on a harness's timer.
func (f Folder) Automations() string { return f.join("automations.json") }

// Binary is the copy of playbook that hooks call.
func (f Folder) Binary() string {
	if runtime.GOOS == "windows" {
		return f.join("bin/playbook.exe")
	}
	return f.join("bin/playbook")
}

func (f Folder) join(name string) string { return filepath.Join(string(f), name) }
