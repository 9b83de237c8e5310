package install

import (
	"encoding/json"
	"slices"

	"playbook/hooks"
	"playbook/hooks/run"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/harness"
)

// policy is the text of the file that the guards read their settings from.
func (r *runner) policy(parts []claim.Part) ([]byte, error) {
	policy := r.Playbook.Policy()
	policy.Guards.ReadFirst.Strict = policy.Guards.ReadFirst.Strict || r.Choices.ReadGuard
	if slices.Contains(parts, claim.Permissions) {
		policy.DeniedCommands = r.deniedCommands()
	}
	if r.Shared() {
		return r.projectPolicy(policy)
	}
	policy.Overlays = r.Choices.Overlays
	if slices.Contains(parts, claim.Guards) {
		policy.Guarded = map[string]string{}
		for _, setup := range r.Setups {
			if slices.ContainsFunc(setup.Claims, func(c claim.Claim) bool { return c.Part == claim.Guards }) {
				policy.Guarded[setup.Identity.Name] = setup.Dir
			}
		}
	}
	return encodePolicy(policy)
}

// deniedCommands keeps an overlay's rules out of a project's policy, which is committed.
func (r *runner) deniedCommands() (patterns []string) {
	for _, permission := range r.Playbook.PermissionRules() {
		pattern := permission.DeniedCommand()
		if pattern != "" && (!r.Shared() || !permission.Private) {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

func encodePolicy(policy hooks.Policy) ([]byte, error) {
	text, err := json.MarshalIndent(policy, "", "  ")
	return append(text, '\n'), err
}

// projectPolicy leaves out what is private or would be ignored, and says what will not hold for everybody.
func (r *runner) projectPolicy(policy hooks.Policy) ([]byte, error) {
	if policy.Guards.Lint.Tools != nil {
		r.note(harness.Skipped, "guards.lint.tools: a project's policy cannot run a command")
	}
	if policy.Disabled != nil || policy.Guards.Secrets.Allow != nil {
		r.note(harness.Info, "The disabled guards and guards.secrets.allow apply only to people with no playbook install of their own.")
	}
	policy.ReadOnlyAgents = slices.DeleteFunc(policy.ReadOnlyAgents, func(name string) bool {
		return slices.ContainsFunc(r.Playbook.Agents, func(agent content.Agent) bool { return agent.Name == name && r.Playbook.Ignored(agent.File) })
	})
	text, err := encodePolicy(policy.WithoutCommands())
	if tooLarge := run.CheckProjectPolicy(policy, int64(len(text))); tooLarge != nil {
		return nil, fault.From(tooLarge).In(r.Playbook.Dir).
			Try("Shorten the lists under [guards] and [permissions] in playbook.toml, with wildcards.")
	}
	return text, err
}
