// Package hookwire holds the parts of the hook protocol on which several harnesses agree. A payload is the JSON that
// a harness sends to a hook, and a reply is what the hook prints.
package hookwire

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"playbook/hooks"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// Header is the fields that every payload has.
type Header struct {
	EventName  string `json:"hook_event_name"`
	SessionID  string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Cwd        string `json:"cwd"`
	AgentID    string `json:"agent_id"`
	AgentType  string `json:"agent_type"`
	ToolName   string `json:"tool_name"`
	ToolUseID  string `json:"tool_use_id"`
	Resumed    bool   `json:"stop_hook_active"`
}

// Entries lists the hook entries that the guards need, of the events that a harness has.
func Entries(events []string) []harness.GuardEntry {
	all := []harness.GuardEntry{
		{Event: "SessionStart", Timeout: 30 * time.Second},
		{Event: "PreToolUse", Timeout: 30 * time.Second},
		{Event: "PostToolUse", Timeout: 2 * time.Minute},        // the linters run here
		{Event: "Stop", Timeout: 10 * time.Minute},              // the project's check runs here
		{Event: "PostToolUseFailure", Timeout: 2 * time.Minute}, // in place of PostToolUse, for a call that fails
	}
	return slices.DeleteFunc(all, func(entry harness.GuardEntry) bool { return !slices.Contains(events, entry.Event) })
}

// Event starts an event from the header. Its Moment is zero where no guard acts.
func (h Header) Event(m machine.Machine) hooks.Event {
	return hooks.Event{
		Moment: moment(h.EventName), Dir: m.Abs(h.Cwd), Resumed: h.Resumed,
		SessionID: h.SessionID, AgentID: h.AgentID, AgentType: h.AgentType,
	}
}

func moment(eventName string) hooks.Moment {
	switch eventName {
	case "SessionStart":
		return hooks.Start
	case "PreToolUse":
		return hooks.BeforeTool
	case "PostToolUse", "PostToolUseFailure":
		return hooks.AfterTool
	case "Stop":
		return hooks.Stop
	}
	return 0
}

// Decode reads a payload into a struct that embeds Header.
func Decode(payload []byte, into interface{ header() *Header }) error {
	if err := Unmarshal(payload, into); err != nil {
		return err
	}
	if into.header().EventName == "" {
		return errors.New("the payload names no event")
	}
	return nil
}

func (h *Header) header() *Header { return h }

// Unmarshal decodes a payload or a record. A field of another type is left empty, since tools share field names and
// one odd field must not hide the rest from the guards. The decoder refuses nesting past 10,000 levels.
func Unmarshal(payload []byte, into any) error {
	payload, _ = fsutil.CutBOM(payload)
	err := json.Unmarshal(payload, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return nil
	}
	if err != nil {
		return fmt.Errorf("unreadable JSON: %w", err)
	}
	return nil
}
