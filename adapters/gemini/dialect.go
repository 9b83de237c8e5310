package gemini

import (
	"cmp"
	"encoding/json"
	"strings"

	"playbook/adapters/internal/hookwire"
	"playbook/hooks"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

func guardEntries() []harness.GuardEntry {
	entries := hookwire.Entries()
	for i := range entries {
		entries[i].Event = events()[entries[i].Event]
	}
	return entries
}

type hookPayload struct {
	hookwire.Header
	Source string `json:"source"`
	Input  struct {
		Command   string `json:"command"`
		Dir       string `json:"dir_path"`
		FilePath  string `json:"file_path"`
		Content   string `json:"content"`
		OldString string `json:"old_string"`
		NewString string `json:"new_string"`
		Pattern   string `json:"pattern"`
		Glob      string `json:"include_pattern"`
		NamesOnly bool   `json:"names_only"`
		AgentName string `json:"agent_name"`
		Prompt    string `json:"prompt"`
	} `json:"tool_input"`
	Response struct {
		Content json.RawMessage `json:"llmContent"`
		Error   *struct{}       `json:"error"`
	} `json:"tool_response"`
}

// decode: An ask hangs a run without a terminal, so CanAsk stays false.
func decode(payload []byte, m machine.Machine) (hooks.Event, harness.Reply, error) {
	var p hookPayload
	if err := hookwire.Decode(payload, &p); err != nil {
		return hooks.Event{}, nil, err
	}
	event := p.Event(m)
	switch p.EventName {
	case "SessionStart":
		event.Resumed = p.Source == "resume"
	case "BeforeTool":
		event.Moment = hooks.BeforeTool
		p.describeCall(&event, m)
	case "AfterTool":
		event.Moment = hooks.AfterTool
		p.describeCall(&event, m)
		p.describeResult(&event)
	case "AfterAgent":
		event.Moment = hooks.Stop
	default:
		return event, nil, nil
	}
	return event, p.reply, nil
}

func (p *hookPayload) describeCall(event *hooks.Event, m machine.Machine) {
	in := &p.Input
	path := toolPath(m, event.Dir, cmp.Or(in.FilePath, in.Dir))
	switch p.ToolName {
	case "run_shell_command":
		event.Action, event.Command, event.Dir = hooks.Shell, in.Command, hookwire.Resolve(m, event.Dir, in.Dir)
	case "read_file":
		event.Action, event.Path = hooks.Read, path
	case "grep_search":
		event.Action, event.Path = hooks.Search, toolPath(m, event.Dir, in.Dir)
		event.Query = hooks.Query{Pattern: in.Pattern, Glob: in.Glob, ShowsLines: !in.NamesOnly}
	case "write_file":
		event.Action, event.Edits = hooks.Edit, hookwire.Replacement(path, "", in.Content)
	case "replace":
		event.Action, event.Edits = hooks.Edit, hookwire.Replacement(path, in.OldString, in.NewString)
	case spawnTool:
		event.Action, event.Spawn = hooks.Spawn, hooks.SpawnRequest{AgentType: in.AgentName, Prompt: in.Prompt}
	}
}

func (p *hookPayload) describeResult(event *hooks.Event) {
	if event.Failed = p.Response.Error != nil; event.Failed {
		event.Edits = nil
	} else if event.Action == hooks.Edit {
		return // The response repeats the agent's own text.
	}
	text := strings.TrimPrefix(hookwire.Text(p.Response.Content), "<untrusted_context>\n")
	event.Output = strings.TrimSuffix(text, "\n</untrusted_context>")
	if event.Action != hooks.Shell {
		return
	}
	// Lines about the process follow a command's output.
	for _, label := range []string{"Process Group PGID", "Background PIDs", "Signal", "Exit Code"} {
		if last := strings.LastIndexByte(event.Output, '\n'); last >= 0 && strings.HasPrefix(event.Output[last+1:], label+": ") {
			event.Output, event.Failed = event.Output[:last], event.Failed || label == "Signal" || label == "Exit Code"
		}
	}
	if event.Output = strings.TrimPrefix(event.Output, "Output: "); event.Output == "(empty)" {
		event.Output = ""
	}
}

// reply shows a note from before a call to the user, since Gemini CLI gives the model no context there.
func (p *hookPayload) reply(answer harness.Answer) []byte {
	text := strings.TrimSpace(answer.Reason + "\n\n" + answer.Notes)
	switch {
	case p.EventName == "SessionStart", p.EventName == "AfterTool":
		return hookwire.Encode(hookwire.Output{Specific: &hookwire.EventOutput{EventName: p.EventName, Context: text}})
	case answer.Decision == hooks.Note:
		return hookwire.Encode(hookwire.Output{SystemMessage: text})
	}
	return hookwire.Encode(hookwire.Output{Decision: "deny", Reason: text})
}
