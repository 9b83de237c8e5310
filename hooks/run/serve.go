package run

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"playbook/hooks"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/usage/ledger"
)

const (
	largePayloadBytes = 256 << 10
	maxPayloadBytes   = 16 << 20
)

// Serve answers one hook payload. It fails open: after any trouble of its own it logs it and prints nothing.
func (r *Runtime) Serve(dialect *harness.Dialect, in io.Reader, out io.Writer) {
	r.claimStateDir()
	err := r.serve(dialect, in, out)
	r.logFailure(r.PolicyError)
	r.logFailure(err)
	fsutil.HandOver(r.StateDir)
}

func (r *Runtime) serve(dialect *harness.Dialect, in io.Reader, out io.Writer) (err error) {
	defer recoverInto(&err)
	payload, err := readPayload(in)
	if err != nil {
		return err
	}
	tooLarge := len(payload) > maxPayloadBytes
	if tooLarge {
		payload = leadingFields(payload)
		_, _ = io.Copy(io.Discard, in) // a harness may count a broken pipe as a failed hook
	}
	event, reply, err := dialect.Decode(payload, r.Machine)
	if err != nil && strings.Contains(err.Error(), "exceeded max depth") {
		tooLarge = true
		var again error
		if event, reply, again = dialect.Decode(leadingFields(payload), r.Machine); again == nil {
			err = nil
		}
	}
	if err != nil || reply == nil {
		return err
	}
	if len(payload) > largePayloadBytes {
		// Drop the payload now, and keep the heap from doubling between collections.
		debug.SetGCPercent(10)
		debug.FreeOSMemory()
	}
	if event.SessionID == hooks.CanarySession {
		return r.answerCanary(event, reply, out)
	}
	if r.standsDown(event) {
		return nil
	}
	r.logFailure(r.ProjectError)
	var verdicts []hooks.Verdict
	if tooLarge {
		if verdicts = refuseUnread(event); verdicts == nil {
			return fmt.Errorf("a payload over %d MB was not checked", maxPayloadBytes>>20)
		}
	} else {
		var failures []error
		verdicts, failures = r.Judge(event)
		for _, failure := range failures {
			r.logFailure(failure)
		}
	}
	if len(verdicts) == 0 {
		return nil
	}
	// The verdict goes out first, so that no trouble with the ledger can lose it.
	if _, err := out.Write(reply(r.merge(verdicts, event.CanAsk))); err != nil || !r.Policy.Ledger.On() {
		return err
	}
	return ledger.Record(event, verdicts, r.Now)
}

// readPayload reads up to one byte past the limit. Room that is never written to takes no memory, where the copies
// that a growing buffer leaves behind would.
func readPayload(in io.Reader) (payload []byte, err error) {
	for _, room := range []int{largePayloadBytes, maxPayloadBytes + 1} {
		buffer := make([]byte, room)
		have := copy(buffer, payload)
		n, err := io.ReadFull(in, buffer[have:])
		if payload = buffer[:have+n]; errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			break
		} else if err != nil {
			return nil, err
		}
	}
	return payload, nil
}

// leadingFields keeps the fields that come whole at the start of a cut payload: enough to tell its event and tool.
func leadingFields(payload []byte) []byte {
	head := payload[:min(len(payload), 64<<10)]
	head = head[max(bytes.IndexByte(head, '{'), 0):]
	decoder := json.NewDecoder(bytes.NewReader(head))
	_, err := decoder.Token()
	end := decoder.InputOffset()
	for err == nil {
		end = decoder.InputOffset()
		if _, err = decoder.Token(); err == nil {
			err = decoder.Decode(new(json.RawMessage))
		}
	}
	return append(head[:end:end], '}')
}

// refuseUnread stops a command or an edit that is too large to check, since size must not be a way past the guards.
func refuseUnread(event hooks.Event) []hooks.Verdict {
	if event.Moment != hooks.BeforeTool || event.Action != hooks.Shell && event.Action != hooks.Edit {
		return nil
	}
	return []hooks.Verdict{{
		Decision: hooks.Deny, Guard: "runtime", Rule: "too-large",
		Message: fmt.Sprintf("Stopped a call of over %d MB or 10,000 levels, which is too large to check. Split it into smaller calls.", maxPayloadBytes>>20),
	}}
}
