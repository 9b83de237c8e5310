package adopt

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks/repo"
	"playbook/internal/edit"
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
	for _, adapter := range adapters {
		hiding := p.hidingRules(adapter)
		if len(hiding) == 0 {
			continue
		}
		own, title := hiding[0], adapter.Identity().Title
		remedy := "add the line " + own.Import + " to it"
		if own.Import == "" {
			remedy = "merge the two, or rename it"
		}
		// A template beside the project's real rules would give each harness different ones.
		if item.State == Offered && !own.Private {
			item.State = Manual
			item.Next = fmt.Sprintf("The rules are in %s, for %s. To share them with every agent, move its text to %s and %s.", own.Path, title, rulesFile, remedy)
			continue
		}
		notes = append(notes, fmt.Sprintf("%s reads %s instead of %s: %s.", title, own.Path, rulesFile, remedy))
	}
	return item, notes
}

// hidingRules lists the project's files that keep a harness from AGENTS.md. There are none once one of them loads it.
func (p *Project) hidingRules(adapter harness.Adapter) []harness.OwnRules {
	reader, ok := adapter.(harness.OwnRulesReader)
	if !ok {
		return nil
	}
	var hiding []harness.OwnRules
	for _, own := range reader.OwnRules() {
		if p.find(own.Path) != own.Path {
			continue
		}
		if own.Unless != "" && p.namesRules(own.Unless) {
			continue
		}
		text, _ := edit.Block{}.Remove([]byte(p.read(own.Path))) // Broken markers are install's to report.
		words := strings.Fields(strings.ReplaceAll(string(text), "@./", "@"))
		// A file that only holds playbook's block has no rules of the project's.
		own.Private = own.Private || len(words) == 0
		if slices.Contains(words, own.Import) || sameFile(p.path(own.Path), p.path(rulesFile)) {
			return nil
		}
		hiding = append(hiding, own)
	}
	return hiding
}

func (p *Project) namesRules(settings string) bool {
	return slices.ContainsFunc([]string{p.dir, p.home}, func(dir string) bool {
		return strings.Contains(repo.ReadSmall(filepath.Join(dir, settings)), `"`+rulesFile+`"`)
	})
}
