// Package hookwire holds the parts of the hook protocol on which several harnesses agree.
package hookwire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"playbook/hooks"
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

// AfterToolTimeout leaves time for the linters.
const AfterToolTimeout = 2 * time.Minute

// Entries lists the hook entries that the guards need.
func Entries() []harness.GuardEntry {
	return []harness.GuardEntry{
		{Event: "SessionStart", Timeout: 30 * time.Second},
		{Event: "PreToolUse", Timeout: 30 * time.Second},
		{Event: "PostToolUse", Timeout: AfterToolTimeout},
		{Event: "Stop", Timeout: 10 * time.Minute}, // the project's check runs here
	}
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
	err := json.Unmarshal(bytes.TrimPrefix(payload, []byte("\uFEFF")), into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); err == nil || ok && mismatch.Field != "" {
		return nil
	}
	return fmt.Errorf("unreadable JSON: %w", err)
}

// Resolve makes a tool's path absolute. An empty path is dir.
func Resolve(m machine.Machine, dir, path string) string {
	if filepath.IsAbs(path) || path == "~" || strings.HasPrefix(path, "~/") {
		return m.Abs(path)
	}
	return filepath.Join(dir, path)
}

// ResponseText gathers the text of a tool's response of any shape, a string to a line.
func ResponseText(payload []byte) string {
	var decoded struct {
		Response any `json:"tool_response"`
	}
	if Unmarshal(payload, &decoded) != nil {
		return ""
	}
	return strings.Join(appendText(nil, decoded.Response), "\n")
}

// Text is ResponseText for one JSON value.
func Text(value []byte) string {
	var decoded any
	_ = json.Unmarshal(value, &decoded) // An absent value has no text.
	return strings.Join(appendText(nil, decoded), "\n")
}

// Replacement is the edit of a tool that replaces text in a file. With no old text, it writes the whole file.
func Replacement(path, before, after string) []hooks.FileEdit {
	return []hooks.FileEdit{{Path: path, Whole: before == "", Hunks: []hooks.Hunk{{Old: before, New: after}}}}
}

func appendText(texts []string, value any) []string {
	switch value := value.(type) {
	case string:
		return append(texts, value)
	case []any:
		for _, element := range value {
			texts = appendText(texts, element)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			// Leave out tags, images, and the agent's own words where a response repeats them.
			if !slices.Contains([]string{"type", "mode", "filePath", "base64", "prompt", "query"}, key) && (key != "data" || value["type"] != "image") {
				texts = appendText(texts, value[key])
			}
		}
	}
	return texts
}
