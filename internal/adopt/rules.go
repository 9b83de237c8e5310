package adopt

import (
	"fmt"

	"playbook/internal/harness"
)

const (
	rulesID   = "rules"
	rulesFile = "AGENTS.md"
)

// auditRules gives the rules item, and a note for each harness that would not see AGENTS.md.
func (p *Project) auditRules(adapters []harness.Adapter) (item Item, notes []string) {
	item = Item{
		ID: rulesID, State: Offered, File: rulesFile, Template: "project-rules.md",
		Summary: "project rules: the check to run, and what to remember",
		Next:    "Add the project's purpose and constraints to " + rulesFile + ".",
	}
	if found := p.find(rulesFile); found != "" {
		item.foundIn(found)
		if found != rulesFile {
			notes = append(notes, "Agents look for "+rulesFile+" in exactly that spelling: rename "+found+".")
		}
	}
	// What a project install put there is the team's way of working, and says nothing of this project.
	hasOwnText, hasBlock := harness.SplitRules(p.path(rulesFile))
	if hasBlock && !hasOwnText {
		item.State = Manual
		item.Next = rulesFile + " holds only playbook's block." +
			" Write the project's own rules outside it: its purpose, its check and what to remember."
	}
	lacksRules := item.State != Present
	for _, adapter := range adapters {
		hiding := harness.HidingRules(adapter, p.dir, p.home)
		if len(hiding) == 0 {
			continue
		}
		own := hiding[0]
		// A template beside the project's real rules would give each harness different ones.
		if lacksRules && !own.Private {
			lacksRules = false
			item.State = Manual
			item.Next = fmt.Sprintf("The rules are in %s, for %s. To share them with every agent,"+
				" move its text to %s and %s.", own.Path, adapter.Title, rulesFile, own.Remedy())
			continue
		}
		note := fmt.Sprintf("%s reads %s instead of %s: %s.", adapter.Title, own.Path, rulesFile, own.Remedy())
		notes = append(notes, note)
	}
	return item, notes
}
