package hookwire

import (
	"bytes"
	"encoding/json"
	"strings"

	"playbook/hooks"
	"playbook/internal/harness"
)

// Output is what a hook prints. A harness may reject a key that does not belong to the event.
type Output struct {
	Specific      *EventOutput `json:"hookSpecificOutput,omitempty"`
	Decision      string       `json:"decision,omitempty"`
	Reason        string       `json:"reason,omitempty"`
	SystemMessage string       `json:"systemMessage,omitempty"`
}

// EventOutput is the part of an Output that names its event.
type EventOutput struct {
	EventName string `json:"hookEventName"`
	Decision  string `json:"permissionDecision,omitempty"`
	Reason    string `json:"permissionDecisionReason,omitempty"`
	Context   string `json:"additionalContext,omitempty"`
}

// Reply prints the header's Output.
func (h Header) Reply(answer harness.Answer) []byte { return Encode(h.Output(answer)) }

// Output words an answer for the header's event. It never says allow, which would skip the user's prompt.
func (h Header) Output(answer harness.Answer) Output {
	text := Message(answer)
	at := moment(h.EventName)
	switch {
	case at == hooks.Stop && answer.Decision == hooks.Note:
		return Output{SystemMessage: text} // context would force another turn
	case at == hooks.Stop:
		return Output{Decision: "block", Reason: text}
	case at == hooks.BeforeTool && answer.Decision == hooks.Deny:
		return Output{Specific: &EventOutput{EventName: h.EventName, Decision: "deny", Reason: text}}
	case at == hooks.BeforeTool && answer.Decision == hooks.Ask:
		ask := EventOutput{EventName: h.EventName, Decision: "ask", Reason: answer.Reason, Context: answer.Notes}
		return Output{Specific: &ask}
	}
	return Output{Specific: &EventOutput{EventName: h.EventName, Context: text}}
}

// Message is all that an answer says.
func Message(answer harness.Answer) string {
	return strings.TrimSpace(answer.Reason + "\n\n" + answer.Notes)
}

// Encode writes a struct of strings as one line of JSON.
func Encode(output any) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(output) // strings always encode
	return line.Bytes()
}
