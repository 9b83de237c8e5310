package automation

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"playbook/internal/apply"
	"playbook/internal/edit"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

// record is an automation that playbook added.
type record struct {
	Name       string `json:"name"`
	ID         string `json:"id"`
	Project    string `json:"project"`
	Address    string `json:"address,omitempty"`
	PromptHash string `json:"prompt"` // of what playbook wrote
}

type records []record

func (r *records) drop(project, name string) {
	*r = slices.DeleteFunc(*r, func(old record) bool { return old.Project == project && old.Name == name })
}

func (r *records) put(next record) {
	if !slices.Contains(*r, next) {
		r.drop(next.Project, next.Name)
		*r = append(*r, next)
	}
}

// edited reports whether the timer holds a prompt that playbook is not known to have written.
func (r *records) edited(t harness.Timer) bool {
	hash := fsutil.Hash([]byte(t.Prompt))
	wroteIt := func(old record) bool { return old.ID == t.ID && old.PromptHash == hash }
	return t.Prompt != "" && !slices.ContainsFunc(*r, wroteIt)
}

func (m *Manager) load() (all records, err error) {
	path := m.machine.Own.Automations()
	text, err := fsutil.ReadFile(path)
	if text != nil && json.Unmarshal(text, &all) != nil {
		return nil, fault.New("is damaged").In(path).
			Try("Delete it; `playbook automation list` and `remove` work without it.")
	}
	return all, err
}

func (m *Manager) save(all records) error {
	var node fsutil.Node
	if len(all) > 0 {
		node = fsutil.NewFile(edit.Encode(all), 0o600)
	}
	return apply.PutOwn(m.machine.Own, m.machine.Own.Automations(), node)
}

// withRecords lets change work on the records while no other run does, and saves what it leaves.
func (m *Manager) withRecords(change func(*records) error) error {
	unlock, err := apply.Lock(m.machine.Home, func() {})
	if err != nil {
		return err
	}
	defer unlock()
	all, err := m.load()
	if err != nil {
		return err
	}
	before := slices.Clone(all)
	err = change(&all)
	if slices.Equal(all, before) {
		return err
	}
	if err := errors.Join(err, m.save(all)); err != nil {
		return err
	}
	if len(all) == 0 && !fsutil.Exists(m.machine.Own.Policy()) { // playbook's folder was there only for the records
		return apply.RemoveOwnIfEmpty(m.machine.Own, false)
	}
	return nil
}

// Uninstall deletes what was added, and says what became of each. One that cannot be reached is tried again next time.
// The caller holds the lock.
func (m *Manager) Uninstall(dryRun bool) (notes []harness.Note) {
	note := func(kind harness.NoteKind, format string, args ...any) {
		notes = append(notes, harness.Note{Kind: kind, Text: fmt.Sprintf(format, args...)})
	}
	all, err := m.load()
	var left records
	for _, r := range all {
		what := fmt.Sprintf("the automation %s from project %s", r.Name, r.Project)
		if dryRun {
			note(harness.Info, "Would remove %s.", what)
			continue
		}
		timers := m.scheduler.Timers(m.machine, r.Address)
		timer := harness.Timer{ID: r.ID, Project: r.Project}
		whyKept, err := all.deleteTimer(timers, timer)
		if err != nil {
			whyKept = err.Error()
			left = append(left, r)
		}
		if whyKept == "" {
			note(harness.Info, "Removed %s.", what)
			continue
		}
		command := timers.DeleteCommand(timer)
		note(harness.Next, "Did not remove %s (%s). To remove it yourself: %s", what, whyKept, command)
	}
	if len(all) > 0 && !dryRun {
		err = m.save(left)
	}
	if err != nil {
		note(harness.Next, "%v. `playbook automation list` shows the automations that remain.", err)
	}
	return notes
}

// deleteTimer deletes a timer unless the user has renamed, removed or edited it, and then says so.
func (r *records) deleteTimer(timers harness.Timers, timer harness.Timer) (whyKept string, err error) {
	listed, err := timers.List(timer.Project)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(listed, func(t harness.Timer) bool { return t.ID == timer.ID })
	switch {
	case i < 0:
		return "it is no longer there under playbook's name", nil
	case r.edited(listed[i]):
		return "you changed its prompt", nil
	}
	return "", timers.Delete(timer)
}

// Added names the automations that were added from this machine. It calls nothing.
func (m *Manager) Added() (names []string, err error) {
	all, err := m.load()
	for _, r := range all {
		names = append(names, r.Name)
	}
	return names, err
}
