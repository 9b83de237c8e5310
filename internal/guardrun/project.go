package guardrun

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"playbook/hooks"
	"playbook/hooks/repo"
	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// CalledBy prepares the runtime for a call from a harness's user-level entry, or from a project's.
func (r *Runtime) CalledBy(adapter harness.Adapter, projectEntry bool) {
	identity := adapter.Identity()
	r.standsDown = projectEntry && r.Covers(adapter)
	// The session's folder decides, not the call's: an agent neither leaves the policy nor picks another by changing folder.
	var named string
	if identity.ProjectVariable != "" {
		named = r.Machine.Getenv(identity.ProjectVariable)
	}
	here, _ := syscall.Getwd()
	r.JoinProject(cmp.Or(named, here), projectEntry)
}

// Covers reports whether the user's own install guards a harness, so that a project's entry stands down.
func (r *Runtime) Covers(adapter harness.Adapter) bool {
	guarded := r.Policy.Guarded[adapter.Identity().Name]
	if guarded == "" {
		return false
	}
	dir := adapter.Dir(r.Machine)
	return (guarded == dir || repo.Real(guarded) == repo.Real(dir)) && exists(r.Machine.Own.Binary())
}

// JoinProject takes in the committed policy of the project around dir. It is somebody else's input, so it can only
// tighten the user's guards. Where the user has none and the project's entry calls, the guards are the project's to set.
func (r *Runtime) JoinProject(dir string, projectEntry bool) {
	found, inside := repo.Find(dir)
	if !inside {
		return
	}
	path := machine.Folder(filepath.Join(found.Root, harness.ProjectFolder)).Policy()
	info, err := os.Stat(path)
	if err != nil {
		return
	}
	switch project, err := readProjectPolicy(path, info); {
	case err != nil:
		r.ProjectError = fault.New("the project's policy is ignored: %w", err).In(path).
			Try("Restore it from git, or run `playbook sync --project --force`.")
	case projectEntry && !r.Installed:
		r.Policy = project.WithoutCommands()
	default:
		r.Policy = r.Policy.Tightened(project)
	}
}

func readProjectPolicy(path string, info os.FileInfo) (hooks.Policy, error) {
	if !info.Mode().IsRegular() {
		return hooks.Policy{}, errors.New("it is not a regular file")
	}
	if err := CheckProjectPolicy(hooks.Policy{}, info.Size()); err != nil {
		return hooks.Policy{}, err
	}
	policy, err := decodePolicy([]byte(repo.ReadSmall(path)))
	return policy, cmp.Or(err, CheckProjectPolicy(policy, info.Size()))
}

// CheckProjectPolicy applies the limits on a project's policy, given its size in bytes.
func CheckProjectPolicy(policy hooks.Policy, size int64) error {
	if size > hooks.MaxProjectPolicyBytes || policy.Patterns() > hooks.MaxProjectPolicyPatterns {
		return fmt.Errorf("a project's guard settings are limited to %d KB, and to %d branches, paths and command rules",
			hooks.MaxProjectPolicyBytes>>10, hooks.MaxProjectPolicyPatterns)
	}
	return nil
}
