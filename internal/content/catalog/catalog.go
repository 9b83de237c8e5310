// Package catalog lists what a rules repo holds under one profile, and which of it is active.
package catalog

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks/run"
	"playbook/hooks/run/guards"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/preview"
	"playbook/internal/receipt"
)

// Kind is a sort of item, as `disable` spells it.
type Kind string

// The kinds.
const (
	Skill      Kind = "skill"
	Agent      Kind = "agent"
	Hook       Kind = "hook"
	Guard      Kind = "guard"
	Server     Kind = "mcp"
	Instinct   Kind = "instinct"
	Automation Kind = "automation"
)

// Kinds lists the kinds in the order of the output.
func Kinds() []Kind { return []Kind{Skill, Agent, Hook, Guard, Server, Instinct, Automation} }

// Title is the heading for a kind's items.
func (k Kind) Title() string {
	return map[Kind]string{
		Skill: "Skills", Agent: "Subagents", Hook: "Hooks", Guard: "Guards", Server: "MCP servers", Instinct: "Instincts", Automation: "Automations",
	}[k]
}

// NotInstalled is the Why of an item that the install left out.
const NotInstalled = "not installed"

// Item is one thing in a rules repo, or a built-in guard.
type Item struct {
	Kind    Kind   `json:"kind"`
	Name    string `json:"name"`
	Summary string `json:"summary"`
	File    string `json:"file,omitempty"` // in the repo
	Active  bool   `json:"active"`
	Why     string `json:"why,omitempty"` // it is not active
	// Facts are further details, as pairs of a label and a value.
	Facts [][2]string `json:"-"`
	Body  string      `json:"-"` // Markdown; a skill's is not read
}

// Items lists a playbook by kind and name. What is disabled has only its name.
func Items(p *content.Playbook) (items []Item, err error) {
	add := func(item Item, facts ...string) {
		for pair := range slices.Chunk(facts, 2) {
			if pair[1] != "" {
				item.Facts = append(item.Facts, [2]string(pair))
			}
		}
		item.File, item.Active = filepath.ToSlash(item.File), item.Why == ""
		items = append(items, item)
	}
	for _, skill := range p.Skills {
		add(Item{Kind: Skill, Name: skill.Name, Summary: skill.Description, File: filepath.Join(skill.Dir(), "SKILL.md")},
			"Started by", map[bool]string{true: "a person only"}[skill.Manual], "Flaw", skill.StrictFlaw())
	}
	for _, agent := range p.Agents {
		add(Item{Kind: Agent, Name: agent.Name, Summary: agent.Description, File: agent.File, Body: agent.Body},
			"Tools", strings.Join(agent.Tools, ", "), "Model", agent.Model)
	}
	for name, hook := range p.Hooks {
		add(Item{Kind: Hook, Name: name, Summary: strings.TrimSpace(hook.Event+" "+hook.Matcher) + ": " + preview.Mask(hook.Command)},
			"Harnesses", strings.Join(hook.Harnesses, ", "))
	}
	for _, guard := range guards.All() {
		add(Item{Kind: Guard, Name: guard.Name, Summary: guard.Summary, Why: map[bool]string{true: "disabled"}[p.Disables("guard", guard.Name)]})
	}
	for name, server := range p.MCP {
		add(Item{Kind: Server, Name: name, Summary: preview.Mask(cmp.Or(server.URL, strings.Join(append([]string{server.Command}, server.Args...), " ")))},
			"Harnesses", strings.Join(server.Harnesses, ", "))
	}
	for _, instinct := range p.Instincts {
		add(Item{Kind: Instinct, Name: instinct.ID, Summary: instinct.Action, File: instinct.File}, "Trigger", instinct.Trigger, "Domain", instinct.Domain)
	}
	automations, flaws := p.Automations()
	for _, automation := range automations {
		add(Item{Kind: Automation, Name: automation.Name, Summary: automation.Description, File: automation.File, Body: automation.Prompt}, "Schedule", automation.Schedule)
	}
	for _, disabled := range p.Disabled {
		if kind, name, _ := strings.Cut(disabled, ":"); Kind(kind) != Guard && slices.Contains(Kinds(), Kind(kind)) {
			add(Item{Kind: Kind(kind), Name: name, Why: "disabled"})
		}
	}
	order := Kinds()
	slices.SortFunc(items, func(a, b Item) int {
		return cmp.Or(slices.Index(order, a.Kind)-slices.Index(order, b.Kind), strings.Compare(a.Name, b.Name))
	})
	return items, cmp.Or(flaws...)
}

// Narrow leaves active only what an install put in place, what is not switched off, and what is on a timer.
func Narrow(items []Item, present []receipt.Record, switches []run.Status, scheduled []string) {
	placed, anyOf := map[[2]string]bool{}, map[Kind]bool{}
	kinds := map[claim.Part]Kind{claim.Skills: Skill, claim.Agents: Agent, claim.Hooks: Hook, claim.Guards: Guard, claim.MCP: Server, claim.Instincts: Instinct}
	for _, record := range present {
		kind := kinds[record.Part]
		placed[[2]string{string(kind), record.Item}], anyOf[kind] = true, true
		for _, name := range record.Items {
			placed[[2]string{string(kind), name}] = true
		}
	}
	for i := range items {
		item, name := &items[i], items[i].Name
		if item.Kind == Agent {
			name = strings.TrimSuffix(filepath.Base(item.File), ".md")
		}
		switched := slices.IndexFunc(switches, func(s run.Status) bool { return item.Kind == Guard && s.Name == name && !s.On })
		switch {
		case !item.Active:
		case item.Kind == Automation:
			item.Why = map[bool]string{false: "not added"}[slices.Contains(scheduled, name)]
		case !anyOf[item.Kind], item.Kind != Guard && !placed[[2]string{string(item.Kind), name}]:
			item.Why = NotInstalled
		case switched >= 0:
			item.Why = "switched off " + switches[switched].Why()
		}
		item.Active = item.Why == ""
	}
}
