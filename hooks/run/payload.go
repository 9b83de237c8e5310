package run

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"

	"playbook/hooks"
	"playbook/internal/harness"
)

const maxPayloadBytes = 16 << 20

// request is a decoded payload.
type request struct {
	event hooks.Event
	reply harness.Reply // nil for a payload that no guard cares about
	// tooLarge means that the payload was too long or too deeply nested, so the event has only its leading fields.
	tooLarge bool
}

func (r *Runtime) readRequest(dialect *harness.Dialect, in io.Reader) (request, error) {
	payload, err := readPayload(in)
	if err != nil {
		return request{}, err
	}
	tooLong := len(payload) > maxPayloadBytes
	if tooLong {
		payload = leadingFields(payload)
		_, _ = io.Copy(io.Discard, in) // A harness may count a broken pipe as a failed hook.
	}
	event, reply, err := dialect.Decode(payload, r.Machine)
	if isTooDeep(err) {
		if event, reply, err := dialect.Decode(leadingFields(payload), r.Machine); err == nil {
			return request{event: event, reply: reply, tooLarge: true}, nil
		}
	}
	return request{event: event, reply: reply, tooLarge: tooLong}, err
}

// readPayload reads up to one byte past the limit.
func readPayload(in io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(in, maxPayloadBytes+1))
}

// isTooDeep goes by the message, since encoding/json has no error value for its limit of 10,000 levels.
func isTooDeep(err error) bool {
	return err != nil && strings.Contains(err.Error(), "exceeded max depth")
}

// leadingFields keeps the fields that come whole at the start of a cut payload: enough to tell its event and tool.
func leadingFields(payload []byte) []byte {
	head := payload[:min(len(payload), 64<<10)]
	head = head[max(bytes.IndexByte(head, '{'), 0):]
	decoder := json.NewDecoder(bytes.NewReader(head))
	_, err := decoder.Token() // the opening brace
	end := decoder.InputOffset()
	for err == nil {
		end = decoder.InputOffset()
		_, err = decoder.Token() // a field's name
		if err == nil {
			err = decoder.Decode(new(json.RawMessage))
		}
	}
	return append(bytes.Clone(head[:end]), '}')
}
