package run

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/internal/credential"
	"playbook/internal/harness"
)

// Harnesses cut added context at about 10 KB.
const maxAnswerBytes = 9000

// Judge runs the guards that are on. A guard that panics is reported in failures, and the rest still run.
func (r *Runtime) Judge(event hooks.Event) (verdicts []hooks.Verdict, failures []error) {
	statuses := r.Statuses()
	for _, view := range views(event) {
		call := &hooks.Call{
			Event: view, Policy: &r.Policy, Now: r.Now, Getenv: r.Machine.Getenv, Home: r.Machine.Home,
			OwnDir: string(r.Machine.Own), OverlayDir: r.Machine.Overlay, StateDir: r.StateDir, Controls: r.Controls,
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
				verdict.Guard, verdict.Message = guard.Name, credential.Mask(verdict.Message)
				if !slices.Contains(verdicts, verdict) {
					verdicts = append(verdicts, verdict)
				}
			}
		}
	}
	return verdicts, failures
}

// Explain judges a shell command as if an agent were about to run it in dir. It keeps no state.
func (r *Runtime) Explain(command, dir string) (verdicts []hooks.Verdict, failures []error) {
	dry := *r
	dry.StateDir, dry.Guards = nowhere, nil
	for i, status := range r.Statuses() {
		if status.On {
			dry.Guards = append(dry.Guards, r.Guards[i])
		}
	}
	return dry.Judge(hooks.Event{Moment: hooks.BeforeTool, Action: hooks.Shell, Dir: dir, Command: command, CanAsk: true})
}

// views splits a shell command that applies a patch into its edits and the command itself.
func views(event hooks.Event) []hooks.Event {
	if event.Action != hooks.Shell || len(event.Edits) == 0 {
		return []hooks.Event{event}
	}
	edit := event
	edit.Action, edit.Command, edit.Output = hooks.Edit, "", ""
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

// Strongest is the decision that wins, or zero for a pass.
func Strongest(verdicts []hooks.Verdict) hooks.Decision {
	var strongest hooks.Decision
	for _, verdict := range verdicts {
		strongest = max(strongest, verdict.Decision)
	}
	return strongest
}

// merge joins the messages of the strongest decision, and the notes. An ask that nobody would see becomes a deny.
func (r *Runtime) merge(verdicts []hooks.Verdict, canAsk bool) harness.Answer {
	answer := harness.Answer{Decision: Strongest(verdicts)}
	var reasons, notes, deciders []string
	for _, verdict := range verdicts {
		message := "playbook (" + verdict.Guard + "): " + verdict.Message
		switch verdict.Decision {
		case hooks.Note:
			notes = append(notes, message)
		case answer.Decision:
			reasons, deciders = append(reasons, message), append(deciders, verdict.Guard)
		}
	}
	answer.Reason = clip(strings.Join(reasons, "\n"), maxAnswerBytes)
	answer.Notes = clip(strings.Join(notes, "\n"), maxAnswerBytes-len(answer.Reason))
	if answer.Decision == hooks.Ask && !canAsk {
		slices.Sort(deciders)
		answer.Decision = hooks.Deny
		answer.Reason += fmt.Sprintf("\nThis needs the user's approval, and no prompt can be shown here. Tell the user: they can run it"+
			" themselves, or allow it with `%s guard off %s --for 15m` in their own terminal.", r.program(), strings.Join(slices.Compact(deciders), " "))
	}
	return answer
}

// program is how the user's shell reaches this install.
func (r *Runtime) program() string {
	m := r.Machine
	if _, err := exec.LookPath("playbook"); err == nil && (!r.Installed || string(m.Own) == m.Abs("~/.local/share/playbook")) {
		return "playbook"
	}
	if r.Installed {
		return m.Shell(m.Own.Binary())
	}
	self, _ := os.Executable()
	return m.Shell(self)
}

func clip(text string, limit int) string {
	if len(text) <= max(limit, 0) {
		return text
	}
	return strings.ToValidUTF8(text[:max(limit, 0)], "") + "…"
}
