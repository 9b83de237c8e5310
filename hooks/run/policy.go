package run

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"playbook/hooks"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/git"
	"playbook/internal/harness"
)

// PolicyErrors says why the user's policy, or the project's, is not in use.
func (r *Runtime) PolicyErrors() []error {
	return slices.DeleteFunc([]error{r.policyError, r.projectError}, func(err error) bool { return err == nil })
}

func readUserPolicy(path string) (hooks.Policy, error) {
	var policy hooks.Policy
	text, err := os.ReadFile(path)
	if err == nil {
		policy, err = decodePolicy(text)
	}
	if err != nil {
		return hooks.Policy{}, fault.New("the guards use their defaults: %w", err).In(path).
			Try("Run `playbook sync` to write the policy again.")
	}
	return policy, nil
}

// JoinProject takes in the committed policy of the project around dir, and returns it, or nil.
// That policy is somebody else's input, so it can only tighten the user's guards. Only where the user has no install
// and the project's entry calls are the guards the project's to set.
func (r *Runtime) JoinProject(dir string, byProjectEntry bool) *hooks.Policy {
	repo, inside := git.Find(dir)
	if !inside {
		return nil
	}
	path := harness.ForProject(r.Machine, repo.Root).Generated().Policy()
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	project, err := readProjectPolicy(path, info)
	switch {
	case err != nil:
		r.projectError = fault.New("the project's policy is ignored: %w", err).In(path).
			Try("Restore it from git, or run `playbook sync --project --force`.")
		return nil
	case byProjectEntry && !r.Installed:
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
	if err != nil {
		return hooks.Policy{}, err
	}
	return policy, CheckProjectPolicy(policy, info.Size())
}

// CheckProjectPolicy applies the limits on a project's policy, given its size in bytes.
func CheckProjectPolicy(policy hooks.Policy, size int64) error {
	if size <= hooks.MaxProjectPolicyBytes && policy.PatternCount() <= hooks.MaxProjectPolicyPatterns {
		return nil
	}
	return fmt.Errorf("a project's guard settings are limited to %d KB, and to %d branches, paths and command rules",
		hooks.MaxProjectPolicyBytes>>10, hooks.MaxProjectPolicyPatterns)
}

func decodePolicy(text []byte) (hooks.Policy, error) {
	// The decoder first studies every type that it might meet. Most policies have no guard settings, and hiding their
	// types from it saves about 9% of an ordinary hook call's CPU time.
	var file struct {
		hooks.Policy
		Settings json.RawMessage `json:"guards"`
	}
	text, _ = fsutil.CutBOM(text)
	err := json.Unmarshal(text, &file)
	policy := file.Policy
	if err == nil && file.Settings != nil {
		err = json.Unmarshal(file.Settings, &policy.Guards)
	}
	if err == nil && policy.Version != hooks.PolicyVersion {
		err = fmt.Errorf("format %d is not this program's format %d", policy.Version, hooks.PolicyVersion)
	}
	return policy, err
}
