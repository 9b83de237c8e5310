package pipeline

import (
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/repo"
	"playbook/internal/compose"
	"playbook/internal/fault"
	"playbook/internal/guardrun"
	"playbook/internal/harness"
)

// projectPolicy leaves out what is private or would be ignored, and says what will not hold for everybody.
func (r *run) projectPolicy(policy hooks.Policy) ([]byte, error) {
	if policy.Guards.Lint.Tools != nil {
		r.note(harness.Skipped, "guards.lint.tools: a project's policy cannot run a command")
	}
	if policy.Disabled != nil || policy.Guards.Secrets.Allow != nil {
		r.note(harness.Info, "The disabled guards and guards.secrets.allow apply only to people with no playbook install of their own.")
	}
	policy.ReadOnlyAgents = slices.DeleteFunc(policy.ReadOnlyAgents, func(name string) bool {
		return slices.ContainsFunc(r.Playbook.Agents, func(agent compose.Agent) bool { return agent.Name == name && r.Playbook.Ignored(agent.File) })
	})
	text, err := encodePolicy(policy.WithoutCommands())
	if tooLarge := guardrun.CheckProjectPolicy(policy, int64(len(text))); tooLarge != nil {
		return nil, fault.From(tooLarge).In(r.Playbook.Dir).Try("Shorten the lists under [guards] in playbook.toml, with wildcards.")
	}
	return text, err
}

// noteIgnored names the files of a project's install that git would leave out of a commit.
func (r *run) noteIgnored() {
	if len(r.Plan.Changes) == 0 {
		return
	}
	at := harness.Location{Project: r.Project}
	paths := []string{at.Show(r.Scope.Store.File)}
	for _, record := range r.Plan.Receipt.Records {
		paths = append(paths, at.Show(record.Path))
	}
	slices.Sort(paths)
	// git fails when none is ignored.
	listed, _ := repo.Git(r.Project, append([]string{"check-ignore", "--"}, slices.Compact(paths)...)...)
	if listed == "" {
		return
	}
	const shown = 4
	names := strings.Split(listed, "\n")
	if len(names) > shown {
		names = append(names[:shown], "…")
	}
	r.note(harness.Next, "git ignores "+strings.Join(names, ", ")+". Other clones will lack them unless you use `git add --force`.")
}
