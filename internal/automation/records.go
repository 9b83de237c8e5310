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
	Name    string `json:"name"`
	ID      string `json:"id"`
	Project string `json:"project"`
	Address string `json:"address,omitempty"`
	Prompt  string `json:"prompt"` // a hash of what playbook wrote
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
	return t.Prompt != "" && !slices.ContainsFunc(*r, func(old record) bool { return old.ID == t.ID && old.Prompt == fsutil.Hash([]byte(t.Prompt)) })
}

func (m *Manager) load() (all records, err error) {
	path := m.machine.Own.Automations()
	text, err := fsutil.ReadFile(path)
	if text != nil && json.Unmarshal(text, &all) != nil {
		return nil, fault.New("is damaged").In(path).Try("Delete it; `playbook automation list` and `remove` work without it.")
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
	if err = change(&all); slices.Equal(all, before) {
		return err
	}
	if err = errors.Join(err, m.save(all)); err == nil && len(all) == 0 && !fsutil.Exists(m.machine.Own.Policy()) {
		return apply.Withdraw(m.machine.Own, false)
	}
	return err
}

// Uninstall deletes what was added, and says what became of each. One that cannot be reached is tried again next time.
// The caller holds the lock.
func (m *Manager) Uninstall(dryRun bool) (notes []harness.Note) {
	all, err := m.load()
	var left records
	for _, r := range all {
		timers, timer := m.scheduler.Timers(m.machine, r.Address), harness.Timer{ID: r.ID, Project: r.Project}
		what := fmt.Sprintf("the automation %s from project %s", r.Name, r.Project)
		if dryRun {
			notes = append(notes, harness.Note{Kind: harness.Info, Text: "Would remove " + what + "."})
			continue
		}
		why, err := all.delete(timers, timer)
		if err != nil {
			why, left = err.Error(), append(left, r)
		}
		note := harness.Note{Kind: harness.Info, Text: "Removed " + what + "."}
		if why != "" {
			note = harness.Note{Kind: harness.Next, Text: fmt.Sprintf("Did not remove %s (%s). To remove it yourself: %s", what, why, timers.DeleteCommand(timer))}
		}
		notes = append(notes, note)
	}
	if len(all) > 0 && !dryRun {
		err = m.save(left)
	}
	if err != nil {
		notes = append(notes, harness.Note{Kind: harness.Next, Text: err.Error() + ". `playbook automation list` shows the automations that remain."})
	}
	return notes
}

// delete removes a timer unless the user has renamed, removed or edited it, and then says so.
func (r *records) delete(timers harness.Timers, timer harness.Timer) (kept string, err error) {
	listed, err := timers.List(timer.Project)
	i := slices.IndexFunc(listed, func(t harness.Timer) bool { return t.ID == timer.ID })
	switch {
	case i < 0:
		return "it is no longer there under playbook's name", err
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
