package codex

import (
	"strings"

	"playbook/adapters/internal/applypatch"
	"playbook/adapters/internal/hookwire"
	"playbook/adapters/internal/target"
	"playbook/hooks"
	"playbook/hooks/shell"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

type hookPayload struct {
	hookwire.Header
	Input struct {
		Command   string `json:"command"`
		Path      string `json:"path"`
		Message   string `json:"message"`
		AgentType string `json:"agent_type"`
	} `json:"tool_input"`
	Response string `json:"tool_response"`
}

// decode leaves CanAsk false, since Codex runs the command on an ask.
func decode(payload []byte, m machine.Machine) (hooks.Event, harness.Reply, error) {
	var p hookPayload
	if err := hookwire.Decode(payload, &p); err != nil {
		return hooks.Event{}, nil, err
	}
	event := p.Event(m)
	if event.Moment == 0 {
		return event, nil, nil
	}
	event.Output = p.Response
	switch {
	case p.ToolName == "Bash":
		hookwire.AsShell(&event, p.Input.Command)
		event.TypesUnseen = true // write_stdin fires no hook
		if event.Moment == hooks.BeforeTool || strings.Contains(p.Response, "Success. Updated the following files") {
			event.Edits = applypatch.InCommand(event.Command, shell.Context{Dir: event.Dir, Home: m.Home})
		}
	case p.ToolName == "apply_patch":
		hookwire.AsEdit(&event, applypatch.Parse(p.Input.Command, event.Dir)...)
	case p.ToolName == "view_image":
		hookwire.AsRead(&event, hookwire.Resolve(m, event.Dir, p.Input.Path))
	case strings.HasSuffix(p.ToolName, "spawn_agent") && !strings.HasPrefix(p.ToolName, target.MCPPrefix):
		hookwire.AsSpawn(&event, p.Input.AgentType, p.Input.Message)
	case event.Moment == hooks.AfterTool && p.Response == "":
		event.Output = hookwire.ResponseText(payload) // an MCP tool's response is an object
	}
	event.Session = &session{transcript: p.Transcript, toolUseID: p.ToolUseID}
	return event, p.Reply, nil
}
