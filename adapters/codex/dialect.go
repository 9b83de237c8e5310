package codex

import (
	"strings"

	"playbook/adapters/internal/applypatch"
	"playbook/adapters/internal/hookwire"
	"playbook/hooks"
	"playbook/hooks/shell"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

func guardEntries() []harness.GuardEntry { return hookwire.Entries() }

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

// decode: Codex runs the command on an ask, so CanAsk stays false.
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
		event.Action, event.Command = hooks.Shell, p.Input.Command
		event.TypesUnseen = true // write_stdin fires no hook
		if event.Moment == hooks.BeforeTool || strings.Contains(p.Response, "Success. Updated the following files") {
			event.Edits = applypatch.InCommand(event.Command, shell.Context{Dir: event.Dir, Home: m.Home})
		}
	case p.ToolName == "apply_patch":
		event.Action, event.Edits = hooks.Edit, applypatch.Parse(p.Input.Command, event.Dir)
	case p.ToolName == "view_image":
		event.Action, event.Path = hooks.Read, hookwire.Resolve(m, event.Dir, p.Input.Path)
	case strings.HasSuffix(p.ToolName, "spawn_agent") && !strings.HasPrefix(p.ToolName, "mcp__"):
		event.Action, event.Spawn = hooks.Spawn, hooks.SpawnRequest{AgentType: p.Input.AgentType, Prompt: p.Input.Message}
	case event.Moment == hooks.AfterTool && p.Response == "":
		event.Output = hookwire.ResponseText(payload) // an MCP tool's response is an object
	}
	event.Session = &session{
		machine: m, transcript: p.Transcript, cwd: event.Dir, agentID: p.AgentID, toolUseID: p.ToolUseID, eventName: p.EventName,
	}
	return event, p.Reply, nil
}
