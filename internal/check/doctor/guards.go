package doctor

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os/exec"
	"slices"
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
	// recently is how long a failure of the guards is reported.
	recently = 7 * 24 * time.Hour
)

// Call is one guard entry, run on the canary.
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
		calls = append(calls, Call{in.Identity.Name, call.Event, err == nil, float64(time.Since(start).Microseconds()) / 1000})
		if err == nil {
			continue
		}
		fix := "Run `playbook sync`, which renews the binary that hooks call."
		if in.Shared() {
			fix = "Put playbook on the PATH, or run `playbook install` for yourself."
		}
		in.Report(harness.Broken, "guards-silent", fault.New("the guards do not answer, so nothing is stopped: %w", err).In(call.File).Try("%s", fix))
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
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = dir, bytes.NewReader(call.Payload), &messages, time.Second
	cmd.Env = append(cmd.Environ(), call.Env...)
	answer, err := cmd.Output()
	switch first, _, _ := strings.Cut(strings.TrimSpace(messages.String()), "\n"); {
	case ctx.Err() != nil:
		return fault.New("nothing came within %s", limit)
	case err == nil && bytes.Contains(answer, []byte(hooks.CanarySession)):
		return nil
	case first != "":
		return fault.New("%.200s", credential.Mask(first))
	}
	return cmp.Or(err, errors.New("the command printed no verdict"))
}

// checkGuards looks at the switches and the failure log, which are the user's in either scope.
func (e *examination) checkGuards() {
	runtime := run.Open(run.WithUserValues(e.Machine, e.workDir, e.Adapters))
	if runtime.PolicyError != nil {
		e.report(harness.Broken, "policy", "", fault.From(runtime.PolicyError))
	}
	runtime.JoinProject(e.workDir, e.Shared())
	if runtime.ProjectError != nil {
		e.report(harness.Broken, "policy", "", fault.From(runtime.ProjectError))
	}
	e.DisabledGuards, runtime.Policy.Disabled = runtime.Policy.Disabled, nil
	for _, status := range runtime.Statuses() {
		if status.On {
			continue
		}
		var fixes []string
		for _, by := range status.OffBy {
			if variable, _, isVariable := strings.Cut(by, "="); isVariable {
				fixes = append(fixes, "Unset "+variable+".")
			} else {
				fixes = append(fixes, "Run `playbook guard on "+status.Name+"`.")
			}
		}
		e.report(harness.Warning, "guards-off", "", fault.New("the guard %s is off %s", status.Name, status.Why()).Try("%s", strings.Join(slices.Compact(fixes), " ")))
	}
	if failures := runtime.Failures(runtime.Now.Add(-recently)); failures != nil {
		last := failures[len(failures)-1]
		e.report(harness.Warning, "hook-failures", "", fault.New("calls that the guards failed to check in the last 7 days: %d; the last, at %s: %s",
			len(failures), last.Time.Local().Format(time.DateTime), last.Message).In(runtime.FailureLog()).
			Try("Run `playbook sync` with the newest playbook, and delete this log once the cause is gone."))
	}
}
