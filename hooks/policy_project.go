package hooks

import "slices"

// Limits on a project's policy, so that no committed file can make the guards run out of time.
const (
	MaxProjectPolicyBytes    = 64 << 10
	MaxProjectPolicyPatterns = 500
)

// PatternCount counts what each tool call may be matched against.
func (p Policy) PatternCount() int {
	paths := len(p.Guards.Secrets.Paths) + len(p.Guards.Secrets.Allow)
	return len(p.Guards.Git.Protected) + paths + len(p.Guards.Commands.Rules) + len(p.DeniedCommands)
}

// Tightened adds what a project's policy forbids, and takes nothing else from it.
func (p Policy) Tightened(project Policy) Policy {
	p.AlsoProtected = project.Guards.Git.Protected
	p.Guards.Secrets.Paths = slices.Concat(p.Guards.Secrets.Paths, project.Guards.Secrets.Paths)
	p.Guards.Commands.Rules = slices.Concat(p.Guards.Commands.Rules, project.Guards.Commands.Rules)
	p.Guards.ReadFirst.Strict = p.Guards.ReadFirst.Strict || project.Guards.ReadFirst.Strict
	p.DeniedCommands = slices.Concat(p.DeniedCommands, project.DeniedCommands)
	p.ReadOnlyAgents = slices.Concat(p.ReadOnlyAgents, project.ReadOnlyAgents)
	return p
}

// Loosens reports whether the policy lets through what the default safety guards would stop.
func (p Policy) Loosens() bool {
	return len(p.Disabled) > 0 || len(p.Guards.Secrets.Allow) > 0 || p.Guards.Git.Protected != nil
}

// WithoutCommands drops the settings that name a program to run.
func (p Policy) WithoutCommands() Policy {
	p.Guards.Lint.Tools = nil
	return p
}
