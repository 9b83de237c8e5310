package adopt

import (
	"fmt"
	"path/filepath"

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
		item.State, item.File, item.Next = Present, found, ""
		if found != rulesFile {
			notes = append(notes, fmt.Sprintf("Agents look for %s in exactly that spelling: rename %s.", rulesFile, found))
		}
	}
	// What a project install put there is the team's way of working, and says nothing of this project.
	theirs, ours := harness.SplitRules(filepath.Join(p.dir, rulesFile))
	if ours && !theirs {
		item.State = Manual
		item.Next = rulesFile + " holds only playbook's block. Write the project's own rules outside it: its purpose, its check and what to remember."
	}
	wanted := item.State != Present
	for _, adapter := range adapters {
		hiding := harness.HidingRules(adapter, p.dir, p.home)
		if len(hiding) == 0 {
			continue
		}
		own, title := hiding[0], adapter.Title
		remedy := own.Remedy()
		// A template beside the project's real rules would give each harness different ones.
		if wanted && !own.Private {
			item.State, wanted = Manual, false
			item.Next = fmt.Sprintf("The rules are in %s, for %s. To share them with every agent, move its text to %s and %s.", own.Path, title, rulesFile, remedy)
			continue
		}
		notes = append(notes, fmt.Sprintf("%s reads %s instead of %s: %s.", title, own.Path, rulesFile, remedy))
	}
	return item, notes
}
