package run

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"playbook/hooks"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/git"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// CalledBy prepares the runtime for a call from one of a harness's entries.
func (r *Runtime) CalledBy(adapter harness.Adapter, entry Entry) {
	r.entry = entry
	if entry != UserEntry && r.Covers(adapter) {
		r.preferred = append(r.preferred, UserEntry)
	}
	project := r.JoinProject(SessionDir(adapter, r.Machine), entry == ProjectEntry)
	// A plugin is the user's own, so it does not give way to guards that the project has loosened.
	if entry == PluginEntry && project != nil && (r.Installed || !project.Loosens()) {
		r.preferred = append(r.preferred, ProjectEntry)
	}
}

// Covers reports whether the user's own install has entries for a harness, to which a project's entry may give way.
func (r *Runtime) Covers(adapter harness.Adapter) bool {
	guarded := r.Policy.Guarded[adapter.Name]
	if guarded == "" {
		return false
	}
	dir := adapter.Dir(r.Machine)
	return (guarded == dir || fsutil.Real(guarded) == fsutil.Real(dir)) && exists(r.Machine.Own.Binary())
}

// JoinProject takes in the committed policy of the project around dir. It is somebody else's input, so it can only
// tighten the user's guards. Where the user has none and the project's entry calls, the guards are the project's to set.
// It returns that policy, or nil.
func (r *Runtime) JoinProject(dir string, projectEntry bool) *hooks.Policy {
	found, inside := git.Find(dir)
	if !inside {
		return nil
	}
	path := machine.Folder(filepath.Join(found.Root, harness.ProjectFolder)).Policy()
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	project, err := readProjectPolicy(path, info)
	switch {
	case err != nil:
		r.ProjectError = fault.New("the project's policy is ignored: %w", err).In(path).
			Try("Restore it from git, or run `playbook sync --project --force`.")
		return nil
	case projectEntry && !r.Installed:
		r.Policy = project.WithoutCommands()
	default:
		r.Policy = r.Policy.Tightened(project)
	}
	return &project
}

func readProjectPolicy(path string, info os.FileInfo) (hooks.Policy, error) {
	if !info.Mode().IsRegular() {
		return hooks.Policy{}, errors.New("it is not a regular file")
	}
	if err := CheckProjectPolicy(hooks.Policy{}, info.Size()); err != nil {
		return hooks.Policy{}, err
	}
	policy, err := decodePolicy([]byte(fsutil.ReadStart(path)))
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
