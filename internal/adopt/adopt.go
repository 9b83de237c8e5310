// Package adopt audits a project for work with agents, and adds the missing pieces that the user picks.
//
// Each piece is an item: the rules file, a linter's config, or the check, the command that runs lint and tests.
package adopt

import (
	"slices"

	"playbook/internal/harness"
)

// State is where an item stands.
type State string

// The states of an item.
const (
	Offered State = "offered" // missing, and Apply can add it
	Present State = "present" // the project has it
	Manual  State = "manual"  // missing, and only the user can add it safely
	Added   State = "added"   // by this run
)

// Item is one thing that a project should have.
type Item struct {
	ID       string `json:"id"`
	State    State  `json:"state"`
	Summary  string `json:"summary"`
	File     string `json:"file,omitempty"`     // from the project's folder
	Template string `json:"template,omitempty"` // in a rules repo's templates folder
	Command  string `json:"command,omitempty"`  // of the check item
	Next     string `json:"next,omitempty"`     // what is left for the user to do
}

// foundIn marks an item as one that the project has.
func (item *Item) foundIn(file string) {
	item.State = Present
	item.File = file
	item.Next = ""
}

// Report is the audit of one project.
type Report struct {
	Dir   string   `json:"dir"`
	Stack []Stack  `json:"stack"`
	Items []Item   `json:"items"`
	Notes []string `json:"notes"`
}

// Audit looks at the project. It writes nothing and runs none of the project's code.
func (p *Project) Audit(adapters []harness.Adapter) (Report, error) {
	report := Report{Dir: p.dir, Stack: p.stacks(), Notes: []string{}}
	rules, notes := p.auditRules(adapters)
	report.Notes = append(report.Notes, notes...)
	check, err := p.auditCheck()
	if err != nil {
		return Report{}, err
	}
	report.Items = slices.Concat([]Item{rules}, p.auditLinters(report.Stack), []Item{check})
	if len(report.Stack) == 0 {
		report.Notes = append(report.Notes,
			"No known stack is in this folder. For a package of a monorepo, run `playbook adopt DIR`.")
	}
	return report, p.unreadable
}
