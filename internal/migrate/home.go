// Package migrate moves a user to playbook from what they have today. It makes a rules repo (Home.Init), and decides
// what an install sets aside (Takeover).
//
//   - A user item is a rules file, skill, subagent, hook or variable that the user put in a harness themselves.
//   - An original is a user item that init copied into a rules repo. The copy is its replacement.
//   - A predecessor is an earlier installer, agent-playbook or agent-starter. What it installed are its leftovers.
//   - A take-over sets originals and leftovers aside, so that nothing loads twice. Uninstall puts them back.
package migrate

import (
	"playbook/internal/harness"
	"playbook/internal/receipt"
)

// Home is where to look for user items and leftovers.
type Home struct {
	Scope    harness.Scope
	Adapters []harness.Adapter
	// Locate is where a harness is set up under an install's choices, or would be.
	Locate func(harness.Adapter, receipt.Choices) harness.Location
}

// userItems lists what is in the harnesses, less what playbook and its predecessors put there.
// If paths is not nil, nothing else is read.
func (h Home) userItems(installed receipt.Receipt, found predecessors, paths []string) ([]harness.UserItem, error) {
	var all []harness.UserItem
	for _, adapter := range h.Adapters {
		if adapter.ReadUserItems == nil {
			continue
		}
		inventory := &harness.Inventory{
			Location:  h.Locate(adapter, installed.Choices),
			Identity:  adapter.Identity,
			Records:   installed.Live(),
			Leftovers: found.toSetAside(),
			Paths:     paths,
		}
		if err := adapter.ReadUserItems(inventory); err != nil {
			return nil, err
		}
		all = append(all, inventory.Items...)
	}
	return all, nil
}
