package doctor

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"

	"playbook/hooks"
	"playbook/hooks/run"
	"playbook/internal/credential"
	"playbook/internal/fault"
	"playbook/internal/harness"
)

const (
	// callLimit is far below the entries' own timeouts, which leave time for linters and tests.
	callLimit = 10 * time.Second
	// failureWindow is how long a failure of the guards is reported.
	failureWindow = 7 * 24 * time.Hour
)

// Call is one hook entry of the guards, run on the canary: a harmless payload that the guards know and answer.
type Call struct {
	Owner        string  `json:"owner"`
	Event        string  `json:"event"`
	Answered     bool    `json:"answered"`
	Milliseconds float64 `json:"milliseconds"`
}

func callGuards(in *harness.Inspection) (calls []Call) {
	for _, call := range in.Calls {
		start := time.Now()
		err := runGuardCall(call, in.WorkDir)
		calls = append(calls, Call{
			Owner:        in.Identity.Name,
			Event:        call.Event,
			Answered:     err == nil,
			Milliseconds: float64(time.Since(start).Microseconds()) / 1000,
		})
		if err == nil {
			continue
		}
		fix := "Run `playbook sync`, which renews the binary that hooks call."
		if in.Shared() {
			fix = "Put playbook on the PATH, or run `playbook install` for yourself."
		}
		failure := fault.New("the guards do not answer, so nothing is stopped: %w", err).In(call.File).Try("%s", fix)
		in.Report(harness.Broken, "guards-silent", failure)
		break // The other entries have the same command.
	}
	return calls
}

func runGuardCall(call harness.GuardCall, dir string) error {
	limit := min(cmp.Or(call.Timeout, callLimit), callLimit)
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	var messages strings.Builder
	cmd := exec.CommandContext(ctx, call.Args[0], call.Args[1:]...)
	cmd.Dir = dir
	cmd.Stdin = bytes.NewReader(call.Payload)
	cmd.Stderr = &messages
	cmd.WaitDelay = time.Second
	cmd.Env = append(cmd.Environ(), call.Env...)
	answer, err := cmd.Output()
	firstMessage, _, _ := strings.Cut(strings.TrimSpace(messages.String()), "\n")
	switch {
	case ctx.Err() != nil:
		return fault.New("nothing came within %s", limit)
	case err == nil && bytes.Contains(answer, []byte(hooks.CanarySession)):
		return nil
	case firstMessage != "":
		return fault.New("%.200s", credential.Mask(firstMessage))
	}
	return cmp.Or(err, errors.New("the command printed no verdict"))
}

// checkGuards looks at the switches and the failure log, which are the user's in either scope.
func (e *examination) checkGuards() {
	runtime := run.Open(run.WithUserValues(e.Machine, e.workDir, e.Adapters))
	runtime.JoinProject(e.workDir, e.Shared())
	for _, err := range runtime.PolicyErrors() {
		e.report(harness.Broken, "policy", "", fault.From(err))
	}
	// What the rules repo disables is listed apart, so only the user's own switches become findings.
	e.DisabledGuards = runtime.Policy.Disabled
	runtime.Policy.Disabled = nil
	for _, status := range runtime.GuardsOff() {
		failure := fault.New("the guard %s is off %s", status.Name, status.Why()).Try("%s", howToSwitchOn(status))
		e.report(harness.Warning, "guards-off", "", failure)
	}
	if failures := runtime.Failures(runtime.Now.Add(-failureWindow)); failures != nil {
		last := failures[len(failures)-1]
		failure := fault.New("calls that the guards failed to check in the last 7 days: %d; the last, at %s: %s",
			len(failures), last.Time.Local().Format(time.DateTime), last.Message).
			Try("Run `playbook sync` with the newest playbook, and delete this log once the cause is gone.")
		e.report(harness.Warning, "hook-failures", "", failure.In(runtime.FailureLog()))
	}
}

func howToSwitchOn(status run.Status) string {
	var fixes []string
	for _, by := range status.OffBy {
		if variable, _, isVariable := strings.Cut(by, "="); isVariable {
			fixes = append(fixes, "Unset "+variable+".")
		} else {
			fixes = append(fixes, "Run `playbook guard on "+status.Name+"`.")
		}
	}
	return strings.Join(fixes, " ")
}
