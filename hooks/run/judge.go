package run

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/internal/credential"
)

// Judge runs the guards that are on. A guard that panics is reported in failures, and the rest still run.
func (r *Runtime) Judge(event hooks.Event) (verdicts []hooks.Verdict, failures []error) {
	return r.judge(event, r.StateDir)
}

// Explain judges a shell command as if an agent were about to run it in dir. It keeps no state.
func (r *Runtime) Explain(command, dir string) ([]hooks.Verdict, error) {
	event := hooks.Event{Moment: hooks.BeforeTool, Action: hooks.Shell, Dir: dir, Command: command, CanAsk: true}
	verdicts, failures := r.judge(event, nowhere)
	return verdicts, errors.Join(failures...)
}

func (r *Runtime) judge(event hooks.Event, stateDir string) (verdicts []hooks.Verdict, failures []error) {
	statuses := r.Statuses()
	for _, view := range views(event) {
		call := &hooks.Call{
			Event:      view,
			Policy:     &r.Policy,
			Now:        r.Now,
			Getenv:     r.Machine.Getenv,
			Home:       r.Machine.Home,
			OwnDir:     string(r.Machine.Own),
			OverlayDir: r.Machine.Overlay,
			StateDir:   stateDir,
			Controls:   r.controls,
		}
		for i, guard := range r.Guards {
			if !statuses[i].On {
				continue
			}
			call.Denied = Strongest(verdicts) == hooks.Deny
			found, err := check(guard, call)
			if err != nil {
				failures = append(failures, fmt.Errorf("guard %s: %w", guard.Name, err))
			}
			for _, verdict := range found {
				verdict.Guard = guard.Name
				verdict.Message = credential.Mask(verdict.Message)
				if !slices.Contains(verdicts, verdict) {
					verdicts = append(verdicts, verdict)
				}
			}
		}
	}
	return verdicts, failures
}

// views splits a shell command that applies a patch into its edits and the command itself.
func views(event hooks.Event) []hooks.Event {
	if event.Action != hooks.Shell || len(event.Edits) == 0 {
		return []hooks.Event{event}
	}
	edit := event
	edit.Action = hooks.Edit
	edit.Command = ""
	edit.Output = ""
	event.Edits = nil
	return []hooks.Event{edit, event}
}

func check(guard hooks.Guard, call *hooks.Call) (verdicts []hooks.Verdict, err error) {
	defer recoverInto(&err)
	return guard.Check(call), nil
}

// recoverInto turns a panic into an error that names where it happened.
func recoverInto(err *error) {
	value := recover()
	if value == nil {
		return
	}
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	frame, more := frames.Next()
	for more && !strings.HasPrefix(frame.Function, "playbook/") {
		frame, more = frames.Next()
	}
	*err = fmt.Errorf("panic in %s, line %d: %v", frame.Function, frame.Line, value)
}
