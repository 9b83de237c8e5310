package harness

import (
	"slices"
	"time"

	"playbook/internal/claim"
)

// GuardCall is one installed guard entry as the harness would start it.
// Its payload has hooks.CanarySession for a session id, which the guards answer with that same word and record nowhere.
type GuardCall struct {
	Event   string
	File    string   // that holds the entry
	Args    []string // the program first; never text that was read from a file
	Env     []string // added to doctor's own
	Payload []byte
	Timeout time.Duration
}

// GuardRunner is how a harness starts a command hook.
type GuardRunner struct {
	Shell   string
	Env     []string // never from a project's files
	Payload func(event, dir string) []byte
}

// CallGuards has doctor run each guard entry that is installed and still has playbook's very command.
func (f HookFile) CallGuards(in *Inspection, entries []GuardEntry, runner GuardRunner) {
	document, err := f.Read()
	if err != nil {
		return // The check of the file says why.
	}
	present := f.Place().Elements(document)
	for _, entry := range entries {
		if slices.ContainsFunc(present, func(slot claim.Slot) bool { return slot.ID == f.Guard() && slot.Key[1] == entry.Event }) {
			in.Calls = append(in.Calls, GuardCall{
				Event: entry.Event, File: f.Path, Args: []string{runner.Shell, "-c", f.Guard()}, Env: runner.Env,
				Payload: runner.Payload(entry.Event, in.WorkDir), Timeout: entry.Timeout,
			})
		}
	}
}

// HookLevel is the level of a fault that stops every hook: it breaks nothing where playbook installed none.
func (in *Inspection) HookLevel() Level {
	if in.Records != nil && in.Installed(claim.Hooks, claim.Guards) == nil {
		return Warning
	}
	return Broken
}
