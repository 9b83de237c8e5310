// Package cursor is the dialect of Cursor, which runs the hooks in Claude Code's settings with a payload of its own.
// Nothing is installed for Cursor itself.
package cursor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"playbook/adapters/internal/hookwire"
	"playbook/hooks"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// Beside answers Cursor's payloads, and leaves all others to the dialect whose entries Cursor runs.
func Beside(host *harness.Dialect) *harness.Dialect {
	decode := func(raw []byte, m machine.Machine) (hooks.Event, harness.Reply, error) {
		own, isCursors := readOwnFields(raw)
		if !isCursors {
			return host.Decode(raw, m)
		}
		return own.decode(raw, m)
	}
	return &harness.Dialect{Entries: host.Entries, Decode: decode}
}

// ownFields is what Cursor's payload has beyond Claude Code's.
type ownFields struct {
	Version        string   `json:"cursor_version"`
	ConversationID string   `json:"conversation_id"`
	WorkspaceRoots []string `json:"workspace_roots"`
	ToolOutput     string   `json:"tool_output"`
	LoopCount      int      `json:"loop_count"`
	Input          struct {
		WorkingDir string `json:"working_directory"`
		Contents   string `json:"contents"`
	} `json:"tool_input"`
}

func readOwnFields(raw []byte) (own ownFields, isCursors bool) {
	if !bytes.Contains(raw, []byte(`"cursor_version"`)) {
		return own, false // The host's payloads, which may be large, are decoded only once.
	}
	err := hookwire.Unmarshal(raw, &own)
	return own, err == nil && own.Version != ""
}

// decode leaves CanAsk false, since Cursor does not enforce an ask.
func (own ownFields) decode(raw []byte, m machine.Machine) (hooks.Event, harness.Reply, error) {
	var p hookwire.ClaudePayload
	if err := hookwire.Decode(raw, &p); err != nil {
		return hooks.Event{}, nil, err
	}
	own.translate(&p)
	event := p.Describe(raw, m)
	if event.Moment == 0 {
		return event, nil, nil
	}
	hasResult := event.Moment == hooks.AfterTool && !event.Failed && event.Action != hooks.Edit
	if hasResult && own.ToolOutput != "" {
		event.Output = own.output()
	}
	return event, func(answer harness.Answer) []byte { return reply(p.Header, answer) }, nil
}

// translate respells the payload as Claude Code would have sent it.
func (own ownFields) translate(p *hookwire.ClaudePayload) {
	p.EventName = strings.ToUpper(p.EventName[:1]) + p.EventName[1:]
	p.SessionID = cmp.Or(p.SessionID, own.ConversationID)
	p.Resumed = p.Resumed || own.LoopCount > 0
	p.Cwd = cmp.Or(own.Input.WorkingDir, p.Cwd)
	if p.Cwd == "" && len(own.WorkspaceRoots) > 0 {
		p.Cwd = own.WorkspaceRoots[0]
	}
	in := &p.Input
	in.Content = cmp.Or(in.Content, own.Input.Contents)
	in.OutputMode = cmp.Or(in.OutputMode, "content")
	switch {
	case p.ToolName == "Shell":
		p.ToolName = "Bash"
	case p.ToolName == "Write" && in.OldString+in.NewString != "":
		p.ToolName = "Edit"
	}
}

// output is the tool's result, which Cursor sends as text or as JSON within a string.
func (own ownFields) output() string {
	if json.Valid([]byte(own.ToolOutput)) {
		return hookwire.Text([]byte(own.ToolOutput))
	}
	return own.ToolOutput
}

// reply adds Cursor's own keys to Claude Code's, which it also reads.
func reply(header hookwire.Header, answer harness.Answer) []byte {
	output := struct {
		hookwire.Output
		Permission   string `json:"permission,omitempty"`
		UserMessage  string `json:"user_message,omitempty"`
		AgentMessage string `json:"agent_message,omitempty"`
		Context      string `json:"additional_context,omitempty"`
	}{Output: header.Output(answer)}
	if specific := output.Specific; specific != nil {
		output.Context = specific.Context
		if answer.Decision == hooks.Deny {
			output.Permission = specific.Decision
			output.UserMessage = specific.Reason
			output.AgentMessage = specific.Reason
		}
	}
	return hookwire.Encode(output)
}
