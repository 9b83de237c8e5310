package automation

import (
	"cmp"
	"slices"
	"strings"

	"playbook/internal/content"
	"playbook/internal/fault"
)

// Repo opens a rules repo for as long as use runs.
type Repo func(use func(*content.Playbook) error) error

// Find returns the named automation from the first repo that has it. It does not pass over a repo with an automation
// that cannot be read, which may be the one that is meant.
func Find(name string, repos ...Repo) (found content.Automation, err error) {
	var names []string
	search := func(p *content.Playbook) error {
		all, flaws := p.ReadAutomations()
		for _, candidate := range all {
			names = append(names, candidate.Name)
			if candidate.Name == name {
				found = candidate
			}
		}
		if found.Name != "" {
			return nil
		}
		return cmp.Or(flaws...)
	}
	for _, open := range repos {
		if err := open(search); err != nil || found.Name != "" {
			return found, err
		}
	}
	slices.Sort(names)
	return found, fault.New("there is no automation %q", name).
		Try("The automations are: %s.", strings.Join(slices.Compact(names), ", "))
}
