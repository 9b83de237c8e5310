// Package run runs the guards: it finds the policy and the switches, judges an event and merges the verdicts.
package run

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"playbook/hooks"
	"playbook/hooks/run/guards"
	"playbook/internal/fault"
	"playbook/internal/machine"
)

// nowhere is a state folder in which every read and write fails.
const nowhere = os.DevNull + "/state"

// Runtime is the guards and all that they run with.
type Runtime struct {
	Machine  machine.Machine // Own is the folder that the policy came from
	Guards   []hooks.Guard
	Controls func() []hooks.Controls // see hooks.Call
	Policy   hooks.Policy
	// PolicyError says why the defaults apply in place of the installed policy.
	PolicyError error
	// ProjectError says why the project's policy is ignored.
	ProjectError error
	Installed    bool
	StateDir     string
	Now          time.Time

	entry     Entry   // the one that called
	preferred []Entry // the installed ones that it stands down for, if they run
}

// Open reads the policy from the machine's own folder. It writes nothing.
func Open(m machine.Machine) *Runtime {
	r := &Runtime{Machine: m, Guards: guards.All(), Now: time.Now(), StateDir: m.Own.State()}
	r.Policy, r.PolicyError = readPolicy(m.Own.Policy())
	r.Machine.Overlay = cmp.Or(r.Policy.Overlays, m.Overlay)
	r.Installed = !errors.Is(r.PolicyError, fs.ErrNotExist)
	if !r.Installed {
		r.PolicyError, r.StateDir = nil, tempStateDir(m.Own)
	}
	return r
}

// OpenBeside is Open for a runtime that will judge events. An installed copy of the program uses the folder that it is in.
func OpenBeside(program string, m machine.Machine, controls func() []hooks.Controls) *Runtime {
	r := openBeside(program, m)
	r.Controls = controls
	return r
}

func openBeside(program string, m machine.Machine) *Runtime {
	// The name it was started by tells hard links apart, and keeps the user's spelling of the folder.
	if !filepath.IsAbs(program) {
		program, _ = os.Executable()
	}
	beside := m
	beside.Own = machine.Folder(filepath.Dir(filepath.Dir(program)))
	if beside.Own != m.Own && beside.Own.Binary() == filepath.Clean(program) {
		// ~/bin/playbook may have somebody else's policy.json beside it.
		if r := Open(beside); r.Installed && (r.PolicyError == nil || exists(beside.Own.Receipt())) {
			return r
		}
	}
	return Open(m)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func readPolicy(path string) (hooks.Policy, error) {
	var policy hooks.Policy
	text, err := os.ReadFile(path)
	if err == nil {
		policy, err = decodePolicy(text)
	}
	if err != nil {
		return hooks.Policy{}, fault.New("the guards use their defaults: %w", err).In(path).Try("Run `playbook sync` to write the policy again.")
	}
	return policy, nil
}

func decodePolicy(text []byte) (hooks.Policy, error) {
	// The decoder studies every type that it might meet, and most policies have no guard settings.
	var file struct {
		hooks.Policy
		Settings json.RawMessage `json:"guards"`
	}
	err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &file)
	policy := file.Policy
	if err == nil && file.Settings != nil {
		err = json.Unmarshal(file.Settings, &policy.Guards)
	}
	if err == nil && policy.Version != hooks.PolicyVersion {
		err = fmt.Errorf("format %d is not this program's format %d", policy.Version, hooks.PolicyVersion)
	}
	return policy, err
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
	if !r.Installed && os.Mkdir(r.StateDir, 0o700) != nil {
		r.StateDir = tempStateDir(r.Machine.Own)
	}
}
