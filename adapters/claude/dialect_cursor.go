package claude

import (
	"cmp"
	"encoding/json"
	"strings"

	"playbook/adapters/internal/hookwire"
	"playbook/hooks"
	"playbook/internal/harness"
)

// cursorFields is what differs when Cursor runs Claude Code's hooks.
type cursorFields struct {
	CursorVersion  string   `json:"cursor_version"`
	ConversationID string   `json:"conversation_id"`
	WorkspaceRoots []string `json:"workspace_roots"`
	ToolOutput     string   `json:"tool_output"`
	LoopCount      int      `json:"loop_count"`
}

func (c *cursorFields) fromCursor() bool { return c.CursorVersion != "" }

// translateCursor respells the payload as Claude Code would have sent it.
func (p *hookPayload) translateCursor() {
	in := &p.Input
	p.EventName = strings.ToUpper(p.EventName[:1]) + p.EventName[1:]
	p.SessionID = cmp.Or(p.SessionID, p.ConversationID)
	p.Resumed = p.Resumed || p.LoopCount > 0
	p.Cwd = cmp.Or(in.WorkingDir, p.Cwd)
	if p.Cwd == "" && len(p.WorkspaceRoots) > 0 {
		p.Cwd = p.WorkspaceRoots[0]
	}
	in.Content = cmp.Or(in.Content, in.Contents)
	in.OutputMode = cmp.Or(in.OutputMode, "content")
	switch {
	case p.ToolName == "Shell":
		p.ToolName = "Bash"
	case p.ToolName == "Write" && in.OldString+in.NewString != "":
		p.ToolName = "Edit"
	}
}

// cursorOutput is the tool's result, which Cursor sends as text or as JSON within a string.
func (c *cursorFields) cursorOutput() string {
	if !json.Valid([]byte(c.ToolOutput)) {
		return c.ToolOutput
	}
	return hookwire.ResponseText([]byte(`{"tool_response":` + c.ToolOutput + `}`))
}

// cursorReply adds Cursor's own keys to Claude Code's, which it also reads.
func (p *hookPayload) cursorReply(answer harness.Answer) []byte {
	output := struct {
		hookwire.Output
		Permission   string `json:"permission,omitempty"`
		UserMessage  string `json:"user_message,omitempty"`
		AgentMessage string `json:"agent_message,omitempty"`
		Context      string `json:"additional_context,omitempty"`
	}{Output: p.Output(answer)}
	if specific := output.Specific; specific != nil {
		output.Context = specific.Context
		if answer.Decision == hooks.Deny {
			output.Permission, output.UserMessage, output.AgentMessage = specific.Decision, specific.Reason, specific.Reason
		}
	}
	return hookwire.Encode(output)
}
