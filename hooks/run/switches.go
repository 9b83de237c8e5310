package run

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"playbook/hooks"
	"playbook/hooks/run/guards"
	"playbook/internal/fault"
	"playbook/internal/fsutil"
)

const (
	offVariable = "PLAYBOOK_GUARDS_OFF"
	forever     = "forever"
)

// Status says whether a guard is on, and if not, why.
type Status struct {
	Name    string    `json:"name"`
	Summary string    `json:"summary"`
	On      bool      `json:"on"`
	OffBy   []string  `json:"off_by,omitempty"` // each switch that is set, as the user would write it
	Until   time.Time `json:"until,omitzero"`   // when `guard off --for` runs out
}

// Why says in words what keeps the guard off.
func (s Status) Why() string {
	why := "by " + strings.Join(s.OffBy, " and ")
	if !s.Until.IsZero() {
		why += ", until " + s.Until.Local().Format("2006-01-02 15:04:05")
	}
	return why
}

// NamedGuards reads the names of guards from a command's arguments. There must be at least one.
func NamedGuards(args []string) ([]string, error) {
	known := guards.Names()
	names := splitNames(strings.Join(args, ","))
	if len(names) == 0 {
		return nil, fault.New("no guard named").Try("The guards are %s.", strings.Join(known, ", "))
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fault.New("no guard is called %q", name).
				Try("The nearest is %s. The guards are %s.", fault.Nearest(name, known), strings.Join(known, ", "))
		}
	}
	return names, nil
}

// splitNames reads a list of guards' names, with commas or spaces between them.
func splitNames(list string) []string {
	return strings.Fields(strings.ReplaceAll(strings.ToLower(list), ",", " "))
}

// Statuses gives the status of each of r.Guards, in order.
func (r *Runtime) Statuses() []Status {
	switched, _ := os.ReadDir(r.switchDir()) // absent until a guard is switched off
	listed := splitNames(r.Machine.Getenv(offVariable))
	statuses := make([]Status, len(r.Guards))
	for i, guard := range r.Guards {
		status := Status{Name: guard.Name, Summary: guard.Summary, OffBy: r.settingsAgainst(guard, listed)}
		if slices.ContainsFunc(switched, func(entry fs.DirEntry) bool { return entry.Name() == guard.Name }) {
			if until, off := r.readSwitch(guard.Name); off {
				status.OffBy = append(status.OffBy, "playbook guard off "+guard.Name)
				status.Until = until
			}
		}
		status.On = len(status.OffBy) == 0
		statuses[i] = status
	}
	return statuses
}

// GuardsOff gives the status of each guard that is off.
func (r *Runtime) GuardsOff() []Status {
	return slices.DeleteFunc(r.Statuses(), func(status Status) bool { return status.On })
}

// settingsAgainst lists what keeps a guard off in the policy and in the environment.
func (r *Runtime) settingsAgainst(guard hooks.Guard, listed []string) []string {
	var settings []string
	if slices.Contains(r.Policy.Disabled, guard.Name) {
		settings = append(settings, `disable = ["guard:`+guard.Name+`"]`)
	}
	if slices.Contains(listed, guard.Name) {
		settings = append(settings, offVariable+"="+guard.Name)
	}
	for _, variable := range guard.OffWith {
		if r.Machine.Getenv(variable) == "1" {
			settings = append(settings, variable+"=1")
		}
	}
	return settings
}

// switchDir holds a file per guard that is off, so that two commands never lose each other's change.
func (r *Runtime) switchDir() string { return filepath.Join(r.StateDir, "off") }

// readSwitch leaves the guard on when its file is damaged.
func (r *Runtime) readSwitch(name string) (until time.Time, off bool) {
	text, _ := os.ReadFile(filepath.Join(r.switchDir(), name))
	value := strings.TrimSpace(string(text))
	until, _ = time.Parse(time.RFC3339Nano, value)
	return until, value == forever || until.After(r.Now)
}

// SwitchOff turns a guard off for a time, or with zero until SwitchOn.
func (r *Runtime) SwitchOff(name string, duration time.Duration) error {
	r.claimStateDir()
	defer fsutil.HandOver(r.StateDir)
	value := forever
	if duration > 0 {
		value = r.Now.Add(duration).UTC().Format(time.RFC3339Nano)
	}
	err := os.MkdirAll(r.switchDir(), 0o700)
	if err == nil {
		err = os.WriteFile(filepath.Join(r.switchDir(), name), []byte(value+"\n"), 0o600)
	}
	if err != nil {
		return fault.New("cannot save the switch: %w", err).
			Try("Set %s=%s in the agent's environment instead.", offVariable, name)
	}
	return nil
}

// SwitchOn undoes SwitchOff. The policy or the environment may still keep the guard off.
func (r *Runtime) SwitchOn(name string) error {
	err := os.Remove(filepath.Join(r.switchDir(), name))
	if r.StateDir == nowhere || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
