// Package automation puts a rules repo's prompts on a harness's timer, and remembers them for uninstall.
package automation

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"playbook/internal/content"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// DefaultSchedule is every half hour of a working day.
const DefaultSchedule = "*/30 9-19 * * 1-5"

// Manager adds, lists and removes automations.
type Manager struct {
	machine   machine.Machine
	scheduler harness.Adapter
	timers    harness.Timers
}

// New uses the first harness that has a timer. It calls nothing.
func New(m machine.Machine, adapters []harness.Adapter) *Manager {
	for _, adapter := range adapters {
		if adapter.Timers != nil {
			return &Manager{m, adapter, adapter.Timers(m, "")}
		}
	}
	return &Manager{machine: m}
}

// Result is what Add did.
type Result struct {
	harness.Timer
	Action     string `json:"action"`      // added, updated or unchanged
	KeptPrompt bool   `json:"kept_prompt"` // the prompt had been edited in the harness, and stays
}

// Add creates the automation in want.Project or updates it. What want leaves empty stays as it is, or takes its default.
func (m *Manager) Add(source content.Automation, want harness.Timer, force bool) (result Result, err error) {
	want.Name, want.Prompt = source.Name, source.Prompt
	if want.Project, err = m.project(want.Project); err != nil {
		return result, err
	}
	err = m.withRecords(func(records *records) error {
		existing, err := m.named(want.Project, want.Name)
		if err != nil {
			return err
		}
		var old harness.Timer
		if existing != nil {
			old = existing[0]
		}
		next := old
		next.Name, next.Project, next.Prompt = want.Name, want.Project, want.Prompt
		next.Schedule = strings.Join(strings.Fields(cmp.Or(want.Schedule, old.Schedule, source.Schedule, DefaultSchedule)), " ")
		next.Zone = cmp.Or(want.Zone, old.Zone, m.localZone())
		next.Provider, next.Model, next.Permission = cmp.Or(want.Provider, old.Provider), cmp.Or(want.Model, old.Model), cmp.Or(want.Permission, old.Permission)
		if err := check(next); err != nil {
			return err
		}
		if result.KeptPrompt = !force && old.Prompt != want.Prompt && records.edited(old); result.KeptPrompt {
			next.Prompt = old.Prompt
		}
		switch {
		case existing == nil:
			result.Action = "added"
			result.Timer, err = m.timers.Create(next)
		case next == old:
			result.Action, result.Timer = "unchanged", old
		default:
			result.Action = "updated"
			result.Timer, err = m.timers.Update(old, next)
		}
		if err == nil {
			records.put(record{want.Name, result.ID, want.Project, m.timers.Address(), fsutil.Hash([]byte(want.Prompt))})
		}
		return err
	})
	return result, err
}

func check(t harness.Timer) error {
	if !content.IsSchedule(t.Schedule) {
		return fault.New("the schedule %q does not have five fields", t.Schedule).
			Try("Give minute, hour, day, month and weekday, in quotes: --schedule '%s'.", DefaultSchedule)
	}
	if t.Zone == "" {
		return fault.New("this machine's time zone has no name").Try("Give one, such as --timezone Europe/Athens.")
	}
	return nil
}

// localZone is the IANA name of the machine's time zone, or "".
func (m *Manager) localZone() string {
	zone := strings.TrimPrefix(m.machine.Getenv("TZ"), ":")
	if zone = cmp.Or(zone, "/etc/localtime"); !strings.HasPrefix(zone, "/") {
		return zone
	}
	target, _ := os.Readlink(zone)
	_, name, _ := strings.Cut(cmp.Or(target, zone), "zoneinfo/")
	return name
}

// List returns playbook's automations in the named project, or with "" in every one.
func (m *Manager) List(project string) (timers []harness.Timer, err error) {
	projects, err := m.timers.Projects()
	if err == nil && project != "" {
		projects, err = m.choose(projects, project)
	}
	if err != nil {
		return nil, err
	}
	for _, p := range projects {
		found, err := m.timers.List(p.ID)
		if err != nil {
			return nil, err
		}
		timers = append(timers, found...)
	}
	return timers, nil
}

// Remove deletes an automation. The project need not be named if only one has it.
func (m *Manager) Remove(name, project string) (removed []harness.Timer, err error) {
	found, err := m.List(project)
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(t harness.Timer) bool { return t.Name != name })
	if slices.ContainsFunc(found, func(t harness.Timer) bool { return t.Project != found[0].Project }) {
		if project, err = m.project(""); err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, func(t harness.Timer) bool { return t.Project != project })
	}
	return found, m.withRecords(func(records *records) error {
		for _, timer := range found {
			if err := m.timers.Delete(timer); err != nil {
				return err
			}
			records.drop(timer.Project, name)
		}
		return nil
	})
}

func (m *Manager) named(project, name string) ([]harness.Timer, error) {
	timers, err := m.timers.List(project)
	if timers = slices.DeleteFunc(timers, func(t harness.Timer) bool { return t.Name != name }); len(timers) == 0 {
		return nil, err
	}
	return timers, err
}

// project turns a name, an id or "" into an id.
func (m *Manager) project(named string) (string, error) {
	projects, err := m.timers.Projects()
	if err == nil {
		projects, err = m.choose(projects, named)
	}
	if err != nil {
		return "", err
	}
	return projects[0].ID, nil
}

// choose returns exactly one project: the named one, else the calling agent's, else the innermost around this folder.
func (m *Manager) choose(projects []harness.TimerProject, named string) (best []harness.TimerProject, err error) {
	here, top := fsutil.Real(m.machine.Abs(".")), 0
	var choices []string
	for _, p := range projects {
		choices = append(choices, p.ID+" ("+p.Name+")")
		if score := fit(p, named, here); score > top {
			best, top = []harness.TimerProject{p}, score
		} else if score == top && score > 0 {
			best = append(best, p)
		}
	}
	failure := fault.New("there is no project %q", named)
	switch {
	case len(best) == 1:
		return best, nil
	case best != nil:
		failure = fault.New("more than one project fits")
	case named == "":
		failure = fault.New("this folder is in none of the harness's projects")
	}
	return nil, failure.Try("Name one with --project: %s.", cmp.Or(strings.Join(choices, ", "), "there is none yet"))
}

func fit(p harness.TimerProject, named, here string) (score int) {
	switch {
	case named == p.ID || named == "" && p.Current:
		return len(here) + 1
	case named != "" && strings.EqualFold(named, p.Name):
		return 1
	}
	for _, dir := range p.Dirs {
		if _, inside := fsutil.Within(fsutil.Real(dir), here); inside && named == "" && dir != "" {
			score = max(score, len(fsutil.Real(dir)))
		}
	}
	return score
}
