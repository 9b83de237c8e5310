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

// decode leaves CanAsk false, since an ask hangs a run without a terminal.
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
	case shellTool:
		hookwire.AsShell(event, in.Command)
		event.Dir = hookwire.Resolve(m, event.Dir, in.Dir)
	case "read_file":
		hookwire.AsRead(event, path)
	case "grep_search":
		query := hooks.Query{Pattern: in.Pattern, Glob: in.Glob, ShowsLines: !in.NamesOnly}
		hookwire.AsSearch(event, toolPath(m, event.Dir, in.Dir), query)
	case "write_file":
		hookwire.AsEdit(event, hookwire.Replacement(path, "", in.Content))
	case "replace":
		hookwire.AsEdit(event, hookwire.Replacement(path, in.OldString, in.NewString))
	case spawnTool:
		hookwire.AsSpawn(event, in.AgentName, in.Prompt)
	}
}

func (p *hookPayload) describeResult(event *hooks.Event) {
	event.Failed = p.Response.Error != nil
	if event.Failed {
		event.Edits = nil
	} else if event.Action == hooks.Edit {
		return // The response repeats the agent's own text.
	}
	text := strings.TrimPrefix(hookwire.Text(p.Response.Content), "<untrusted_context>\n")
	event.Output = strings.TrimSuffix(text, "\n</untrusted_context>")
	if event.Action == hooks.Shell {
		output, failed := commandOutput(event.Output)
		event.Output = output
		event.Failed = event.Failed || failed
	}
}

// commandOutput parts a command's output from the lines about its process that follow it.
func commandOutput(text string) (output string, failed bool) {
	for _, label := range []string{"Process Group PGID", "Background PIDs", "Signal", "Exit Code"} {
		last := strings.LastIndexByte(text, '\n')
		if last >= 0 && strings.HasPrefix(text[last+1:], label+": ") {
			text = text[:last]
			failed = failed || label == "Signal" || label == "Exit Code"
		}
	}
	output = strings.TrimPrefix(text, "Output: ")
	if output == "(empty)" {
		return "", failed
	}
	return output, failed
}

// reply shows a note from before a call to the user, since Gemini CLI gives the model no context there.
func (p *hookPayload) reply(answer harness.Answer) []byte {
	text := hookwire.Message(answer)
	switch {
	case p.EventName == "SessionStart", p.EventName == "AfterTool":
		return hookwire.Encode(hookwire.Output{Specific: &hookwire.EventOutput{EventName: p.EventName, Context: text}})
	case answer.Decision == hooks.Note:
		return hookwire.Encode(hookwire.Output{SystemMessage: text})
	}
	return hookwire.Encode(hookwire.Output{Decision: "deny", Reason: text})
}
