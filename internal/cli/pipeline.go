package cli

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"playbook"
	"playbook/internal/harness"
	"playbook/internal/install"
)

// installer sets up the user's scope, or that of the project around the current folder.
func (a *app) installer(project bool) (p *install.Installer, err error) {
	deferCollection()
	p = &install.Installer{
		Scope:    harness.ForUser(a.machine),
		Adapters: a.adapters,
		Starter:  playbook.Starter(),
		Waiting:  func() { fmt.Fprintln(a.messages, "Waiting for another playbook to finish…") },
	}
	if isTerminal(a.messages) {
		p.Progress = a.messages
	}
	if project {
		p.Scope, err = harness.FindProject(a.machine, a.machine.Abs("."))
		if err != nil {
			return nil, err
		}
	}
	p.Program, err = os.Executable()
	return p, err
}

// openRepo opens a rules repo only to read it.
func (a *app) openRepo(request install.Request, use func(*install.View) error) error {
	p, err := a.installer(false)
	if err != nil {
		return err
	}
	return p.Look(request, use)
}

// deferCollection lets the heap reach 16 MB before the first garbage collection, which saves about a tenth of the time
// of a sync with 500 skills and nothing to do. It runs once, or it would take the raised setting for the usual one.
var deferCollection = sync.OnceFunc(func() {
	usual := debug.SetGCPercent(400)
	// The first collection frees this array and so restores the setting, which keeps a large run's memory down.
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
})
