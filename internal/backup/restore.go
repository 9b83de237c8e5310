package backup

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/plan"
	"playbook/internal/receipt"
)

// Restore is what a restore would do, or did.
type Restore struct {
	From Backup
	Plan *plan.Plan
	Undo string // the folder of the backup that the restore itself made

	scope          harness.Scope
	installed      bool
	undoesTakeover bool
	lacksReceipt   bool // the backup does not say which of its files' settings were playbook's
}

// PlanRestore finds the backup that a request means, and plans making its files as they were.
func PlanRestore(scope harness.Scope, request Request, in plan.Input) (*Restore, error) {
	from, err := find(scope, request)
	if err != nil {
		return nil, err
	}
	earlier, err := from.earlierState(scope, request.File)
	if err != nil {
		return nil, err
	}
	planned, err := plan.BuildRestore(in, earlier)
	if err != nil {
		return nil, err
	}
	comesBack := func(aside receipt.SetAside) bool { return hasOriginal(earlier, aside, in.KeptDir) }
	return &Restore{
		From:           from,
		Plan:           planned,
		scope:          scope,
		installed:      in.Receipt.Installed(),
		undoesTakeover: slices.ContainsFunc(in.Receipt.SetAside, comesBack),
		// The first backup is from before any install, so it needs none.
		lacksReceipt: earlier.Receipt.Empty() && from.Name != Names(scope.Own())[0],
	}, nil
}

// hasOriginal reports whether an earlier state has what a takeover set aside.
func hasOriginal(earlier plan.EarlierState, aside receipt.SetAside, keptDir string) bool {
	original, _ := fsutil.Load(filepath.Join(keptDir, aside.KeptName)) // An unreadable one equals nothing.
	// A backup lists the path that the receipt's led to at the time.
	for _, path := range []string{aside.Path, fsutil.InRealFolder(aside.Path), fsutil.Real(aside.Path)} {
		if was := earlier.Nodes[path]; was.Type != fsutil.Absent {
			return was.Equal(original) || fsutil.Hash(was.Content) == aside.HashBefore
		}
	}
	return false
}

// earlierState reads what a backup has of the file with this name, or with no name, all of it.
func (b Backup) earlierState(scope harness.Scope, name string) (earlier plan.EarlierState, err error) {
	paths := b.matching(scope, name)
	if paths == nil {
		return earlier, fault.New("backup %s does not have %s", b.Name, name).
			Try("%s lists what each one has. Name a skill by its folder.", scope.Command("backups"))
	}
	earlier.Nodes = map[string]fsutil.Node{}
	for _, path := range paths {
		earlier.Nodes[path] = fsutil.Node{}
	}
	for _, file := range b.Files {
		path := b.pathOf(file.Path)
		if _, chosen := earlier.Nodes[path]; !chosen {
			continue
		}
		earlier.Nodes[path], err = b.load(file)
		if err != nil {
			return earlier, err
		}
	}
	if name == "" {
		earlier.Folders = b.pathsOf(b.Folders)
	}
	earlier.Receipt, err = b.loadReceipt(scope.Store())
	return earlier, err
}

// NextSteps is the advice to print after a restore.
func (r *Restore) NextSteps() []string {
	flag := r.scope.Flag()
	steps := []string{fmt.Sprintf("`playbook restore%s %s` undoes this.", flag, filepath.Base(r.Undo))}
	if r.lacksReceipt {
		steps = append(steps, "This backup has no receipt."+
			" Any variables, servers and rules of another profile in it now count as yours: see the diff.")
	}
	if r.installed {
		if r.undoesTakeover {
			// A plain sync would put playbook's entries beside the originals, and both would load.
			flag += " --take-over"
		}
		return append(steps, fmt.Sprintf("playbook is still installed: `playbook sync%s` puts its entries back,"+
			" and %s takes out the rest.", flag, r.scope.Command("uninstall")))
	}
	command, _, _ := strings.Cut(r.From.Command, " ")
	switch {
	case command == "install":
		return steps
	case r.scope.Shared():
		return append(steps, "Backups leave out .playbook/, which playbook's entries need."+
			" To have the install back, restore that folder from git.")
	}
	return append(steps, "Nothing is installed."+
		" If these files hold playbook's entries, `playbook uninstall` clears them.")
}
