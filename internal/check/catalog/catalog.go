// Package catalog says which items of a rules repo are active, and why the others are not.
package catalog

import (
	"slices"

	"playbook/hooks/run"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/receipt"
)

// NotInstalled is the Why of an item that the install left out.
const NotInstalled = "not installed"

// Entry is one item, as `playbook list` shows it.
type Entry struct {
	Kind    string `json:"kind"`
	Name    string `json:"name"`
	Summary string `json:"summary"`
	File    string `json:"file,omitempty"` // in the repo
	Active  bool   `json:"active"`
	Why     string `json:"why,omitempty"` // it is not active
}

// Install is the state of an install, by which an item that is not disabled may still be inactive.
type Install struct {
	Present   []receipt.Record // what is in place
	Switches  []run.Status     // of the guards
	Scheduled []string         // the automations that are on a timer
}

// Entries lists a playbook by kind and name. With no install, an item is active if an install would take it.
func Entries(p *content.Playbook, install *Install) (entries []Entry, err error) {
	items, err := p.Listed()
	whyInactive := func(content.Item) string { return "" }
	if install != nil {
		whyInactive = install.judge()
	}
	for _, item := range items {
		why := "disabled"
		if !item.Disabled {
			why = whyInactive(item)
		}
		entries = append(entries, Entry{
			Kind: item.Kind.Name, Name: item.Name, Summary: item.Summary, File: item.File(),
			Active: why == "", Why: why,
		})
	}
	return entries, err
}

// judge returns a function that says why an item is not active, or returns "".
func (in *Install) judge() func(content.Item) string {
	placed := map[claim.Part]map[string]bool{}
	for _, record := range in.Present {
		if placed[record.Part] == nil {
			placed[record.Part] = map[string]bool{}
		}
		placed[record.Part][record.Item] = true
		for _, name := range record.Items {
			placed[record.Part][name] = true
		}
	}
	return func(item content.Item) string {
		names := placed[item.Kind.Part]
		switch {
		case !item.Kind.Installed():
			return in.whyUnscheduled(item.Name)
		case item.Kind.BuiltIn != nil && names != nil: // One entry in a harness serves them all.
			return in.whySwitchedOff(item.Name)
		case names[item.InstalledAs]:
			return ""
		}
		return NotInstalled
	}
}

func (in *Install) whyUnscheduled(name string) string {
	if slices.Contains(in.Scheduled, name) {
		return ""
	}
	return "not added"
}

func (in *Install) whySwitchedOff(name string) string {
	for _, status := range in.Switches {
		if status.Name == name && !status.On {
			return "switched off " + status.Why()
		}
	}
	return ""
}
