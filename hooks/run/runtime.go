// Package run runs the guards: it finds the policy and the switches, judges an event and merges the verdicts.
//
// The policy is the guards' settings, which an install compiles from playbook.toml. A switch turns one guard off.
// An entry is a hook in a harness's settings that calls `playbook hook`. Hook is where such a call starts.
package run

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"playbook/hooks"
	"playbook/hooks/run/guards"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// nowhere is a state folder in which every read and write fails.
const nowhere = os.DevNull + "/state"

// Runtime is the guards and all that they run with.
type Runtime struct {
	Machine   machine.Machine // Own is the folder that the policy came from
	Guards    []hooks.Guard
	Policy    hooks.Policy
	Installed bool // the user has an install of their own
	StateDir  string
	Now       time.Time

	controls     func() []hooks.Controls // see hooks.Call
	policyError  error                   // why the defaults apply in place of the installed policy
	projectError error                   // why the project's policy is ignored
	entry        entry                   // the one that called
	preferred    []entry                 // the installed ones that it stands down for, if they run
}

// Open reads the policy from the machine's own folder. It writes nothing.
func Open(m machine.Machine) *Runtime {
	r := &Runtime{Machine: m, Guards: guards.All(), Now: time.Now()}
	policy, err := readUserPolicy(m.Own.Policy())
	if errors.Is(err, fs.ErrNotExist) {
		r.StateDir = tempStateDir(m.Own)
		return r
	}
	r.Installed = true
	r.StateDir = m.Own.State()
	r.Policy = policy
	r.policyError = err
	r.Machine.Overlay = cmp.Or(policy.Overlays, m.Overlay)
	return r
}

// OpenHere gives a command the runtime that this program would have in a hook call from the current folder.
func OpenHere(m machine.Machine, adapters []harness.Adapter, controls func() []hooks.Controls) *Runtime {
	dir := fsutil.Real(m.Abs("."))
	r := openBeside(os.Args[0], WithUserValues(m, dir, adapters))
	r.controls = controls
	r.JoinProject(dir, true)
	return r
}

// openBeside is Open, except that an installed copy of the program uses the folder that it is in.
func openBeside(program string, m machine.Machine) *Runtime {
	// The name it was started by tells hard links apart, and keeps the user's spelling of the folder.
	if !filepath.IsAbs(program) {
		program, _ = os.Executable()
	}
	beside := m
	beside.Own = machine.Folder(filepath.Dir(filepath.Dir(program)))
	if beside.Own != m.Own && beside.Own.Binary() == filepath.Clean(program) {
		r := Open(beside)
		// ~/bin/playbook may have somebody else's policy.json beside it.
		if r.Installed && (r.policyError == nil || fsutil.Exists(beside.Own.Receipt())) {
			return r
		}
	}
	return Open(m)
}

// tempStateDir holds the state while nothing is installed, so that playbook's folder is not created.
func tempStateDir(own machine.Folder) string {
	name := fnv.New64a()
	name.Write([]byte(own))
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("playbook-%d-%x", os.Getuid(), name.Sum64()))
	if info, err := os.Lstat(dir); err == nil && !isPrivateDir(info) {
		return nowhere
	}
	return dir
}

// claimStateDir creates the temporary state folder before anything uses it, so that no other user can.
func (r *Runtime) claimStateDir() {
	if r.Installed {
		return
	}
	if err := os.Mkdir(r.StateDir, 0o700); err != nil {
		r.StateDir = tempStateDir(r.Machine.Own) // It is there already, so look again at whose it is.
	}
}
