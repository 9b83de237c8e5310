package run

import (
	"fmt"
	"io"

	"playbook/hooks"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/usage/ledger"
)

// Serve answers one hook payload. It fails open: after any trouble of its own it logs it and prints nothing.
func (r *Runtime) Serve(dialect *harness.Dialect, in io.Reader, out io.Writer) {
	r.claimStateDir()
	err := r.serve(dialect, in, out)
	r.logFailure(r.policyError)
	r.logFailure(err)
	fsutil.HandOver(r.StateDir)
}

func (r *Runtime) serve(dialect *harness.Dialect, in io.Reader, out io.Writer) (err error) {
	defer recoverInto(&err)
	request, err := r.readRequest(dialect, in)
	if err != nil || request.reply == nil {
		return err
	}
	event := request.event
	if event.SessionID == hooks.CanarySession {
		return r.answerCanary(request, out)
	}
	if r.standsDown(event) {
		return nil
	}
	r.logFailure(r.projectError)
	verdicts, failures := r.judgeRequest(request)
	for _, failure := range failures {
		r.logFailure(failure)
	}
	if len(verdicts) == 0 {
		return nil
	}
	// The verdict goes out first, so that no trouble with the ledger can lose it.
	_, err = out.Write(request.reply(r.merge(verdicts, event.CanAsk)))
	if err != nil || !r.Policy.Ledger.On() {
		return err
	}
	return ledger.Record(event, verdicts, r.Now)
}

// judgeRequest stops a command or an edit that is too large to check, since size must not be a way past the guards.
func (r *Runtime) judgeRequest(request request) (verdicts []hooks.Verdict, failures []error) {
	event := request.event
	if !request.tooLarge {
		return r.Judge(event)
	}
	const megabytes = maxPayloadBytes >> 20
	canDoHarm := event.Action == hooks.Shell || event.Action == hooks.Edit
	if event.Moment != hooks.BeforeTool || !canDoHarm {
		return nil, []error{fmt.Errorf("a payload over %d MB was not checked", megabytes)}
	}
	message := fmt.Sprintf("Stopped a call of over %d MB or 10,000 levels, which is too large to check."+
		" Split it into smaller calls.", megabytes)
	return []hooks.Verdict{{Decision: hooks.Deny, Guard: "runtime", Rule: "too-large", Message: message}}, nil
}

// answerCanary shows doctor that its trial call, the canary, got this far. It leaves no state and no ledger line, and
// runs nothing of the project's.
func (r *Runtime) answerCanary(request request, out io.Writer) error {
	r.policyError = nil // Doctor reports it, and its own call is no failure to log.
	answer := harness.Answer{Decision: hooks.Note, Notes: hooks.CanarySession}
	if request.event.Moment == hooks.BeforeTool {
		if _, err := r.Explain(hooks.CanaryCommand, request.event.Dir); err != nil {
			return err
		}
		// Nothing was judged but doctor's own command, so the call must not go ahead.
		answer = harness.Answer{Decision: hooks.Deny, Reason: hooks.CanarySession}
	}
	_, err := out.Write(request.reply(answer))
	return err
}
