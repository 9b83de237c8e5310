package content

import (
	"strings"

	"playbook/hooks"
	"playbook/hooks/run/guards"
)

func guardNames() (names []string) {
	for _, guard := range guards.All() {
		names = append(names, guard.Name)
	}
	return names
}

func guardItems(p *Playbook) (items []Item) {
	for _, guard := range guards.All() {
		items = append(items, Item{Name: guard.Name, Summary: guard.Summary, Disabled: p.Disables("guard", guard.Name)})
	}
	return items
}

// Policy compiles what the guards need to know.
func (p *Playbook) Policy() hooks.Policy {
	policy := hooks.Policy{Version: hooks.PolicyVersion, Guards: p.Guards, Ledger: p.Ledger}
	for _, item := range p.Disable {
		if name, ok := strings.CutPrefix(item, "guard:"); ok {
			policy.Disabled = append(policy.Disabled, name)
		}
	}
	for _, agent := range p.Agents {
		if agent.ReadOnly() {
			policy.ReadOnlyAgents = append(policy.ReadOnlyAgents, agent.Name)
		}
	}
	return policy
}
