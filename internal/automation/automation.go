// Package automation puts a rules repo's prompts on a harness's timer, and remembers them for uninstall.
//
// An automation is a file in the repo's automations folder. A timer is that prompt with its schedule and model, as one
// of the harness's projects holds it. A record is playbook's own note of a timer that it added.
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
			return &Manager{machine: m, scheduler: adapter, timers: adapter.Timers(m, "")}
		}
	}
	return &Manager{machine: m}
}

// Title names the harness that runs the timers.
func (m *Manager) Title() string { return m.scheduler.Title }

// Action is what Add did.
type Action string

// The actions.
const (
	Added     Action = "added"
	Updated   Action = "updated"
	Unchanged Action = "unchanged"
)

// Result is the timer as Add left it.
type Result struct {
	harness.Timer
	Action     Action `json:"action"`
	KeptPrompt bool   `json:"kept_prompt"` // the prompt had been edited in the harness, and stays
}

// Add creates an automation's timer in want.Project, or updates it. A setting that want leaves empty stays as it is,
// or takes its default.
func (m *Manager) Add(source content.Automation, want harness.Timer, force bool) (result Result, err error) {
	project, err := m.projectID(want.Project)
	if err != nil {
		return result, err
	}
	err = m.withRecords(func(records *records) error {
		timers, err := m.timers.List(project)
		if err != nil {
			return err
		}
		var old harness.Timer
		if existing := withName(timers, source.Name); len(existing) > 0 {
			old = existing[0]
		}
		next := m.merge(old, want, source)
		next.Project = project
		if err := check(next); err != nil {
			return err
		}
		result.KeptPrompt = !force && old.Prompt != next.Prompt && records.edited(old)
		if result.KeptPrompt {
			next.Prompt = old.Prompt
		}
		result.Timer, result.Action, err = m.put(old, next)
		if err != nil {
			return err
		}
		records.put(record{
			Name:       source.Name,
			ID:         result.ID,
			Project:    project,
			Address:    m.timers.Address(),
			PromptHash: fsutil.Hash([]byte(source.Prompt)),
		})
		return nil
	})
	return result, err
}

// merge lays the wanted settings and the automation's prompt over a timer, which may be the zero one.
func (m *Manager) merge(timer, want harness.Timer, source content.Automation) harness.Timer {
	schedule := cmp.Or(want.Schedule, timer.Schedule, source.Schedule, DefaultSchedule)
	timer.Name = source.Name
	timer.Prompt = source.Prompt
	timer.Schedule = strings.Join(strings.Fields(schedule), " ")
	timer.Zone = cmp.Or(want.Zone, timer.Zone, m.localZone())
	timer.Provider = cmp.Or(want.Provider, timer.Provider)
	timer.Model = cmp.Or(want.Model, timer.Model)
	timer.Permission = cmp.Or(want.Permission, timer.Permission)
	return timer
}

// put has the harness hold next in place of old.
func (m *Manager) put(old, next harness.Timer) (harness.Timer, Action, error) {
	switch old {
	case next:
		return old, Unchanged, nil
	case harness.Timer{}:
		created, err := m.timers.Create(next)
		return created, Added, err
	}
	updated, err := m.timers.Update(old, next)
	return updated, Updated, err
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
	zone := cmp.Or(strings.TrimPrefix(m.machine.Getenv("TZ"), ":"), "/etc/localtime")
	if !strings.HasPrefix(zone, "/") {
		return zone
	}
	target, _ := os.Readlink(zone)
	_, name, _ := strings.Cut(cmp.Or(target, zone), "zoneinfo/")
	return name
}

// List returns playbook's automations in the named project, or with "" in every one.
func (m *Manager) List(project string) (timers []harness.Timer, err error) {
	if project != "" {
		id, err := m.projectID(project)
		if err != nil {
			return nil, err
		}
		return m.timers.List(id)
	}
	projects, err := m.timers.Projects()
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
	found = withName(found, name)
	if slices.ContainsFunc(found, func(t harness.Timer) bool { return t.Project != found[0].Project }) {
		project, err = m.projectID("")
		if err != nil {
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

func withName(timers []harness.Timer, name string) []harness.Timer {
	return slices.DeleteFunc(timers, func(t harness.Timer) bool { return t.Name != name })
}
