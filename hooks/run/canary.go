package run

import (
	"errors"
	"io"

	"playbook/hooks"
	"playbook/internal/harness"
)

// answerCanary shows doctor that a call got this far. It leaves no state and no ledger line, and runs nothing of the project's.
func (r *Runtime) answerCanary(event hooks.Event, reply harness.Reply, out io.Writer) error {
	r.PolicyError = nil // Doctor reports it, and its own call is no failure to log.
	answer := harness.Answer{Decision: hooks.Note, Notes: hooks.CanarySession}
	if event.Moment == hooks.BeforeTool {
		if _, failures := r.Explain(hooks.CanaryCommand, event.Dir); failures != nil {
			return errors.Join(failures...)
		}
		// Nothing was judged but doctor's own command, so the call must not go ahead.
		answer = harness.Answer{Decision: hooks.Deny, Reason: hooks.CanarySession}
	}
	_, err := out.Write(reply(answer))
	return err
}
