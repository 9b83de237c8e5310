package opencode

import (
	"playbook/adapters/internal/applypatch"
	"playbook/adapters/internal/hookwire"
	"playbook/hooks"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// hookPayload is what plugins/runner.js sends: the common header around OpenCode's own tool names and arguments.
type hookPayload struct {
	hookwire.Header
	Input struct {
		Command   string `json:"command"`
		Workdir   string `json:"workdir"`
		FilePath  string `json:"filePath"`
		Content   string `json:"content"`
		OldString string `json:"oldString"`
		NewString string `json:"newString"`
		Patch     string `json:"patchText"`
		Pattern   string `json:"pattern"`
		Path      string `json:"path"`
		Glob      string `json:"include"`
		AgentType string `json:"subagent_type"`
		Prompt    string `json:"prompt"`
	} `json:"tool_input"`
	Response struct {
		Output string `json:"output"`
		Exit   *int   `json:"exit"`
	} `json:"tool_response"`
}

// decode leaves CanAsk false, since a plugin cannot ask.
func decode(payload []byte, m machine.Machine) (hooks.Event, harness.Reply, error) {
	var p hookPayload
	if err := hookwire.Decode(payload, &p); err != nil {
		return hooks.Event{}, nil, err
	}
	event := p.Event(m)
	if event.Moment == 0 {
		return event, nil, nil
	}
	in := &p.Input
	path := hookwire.Resolve(m, event.Dir, in.FilePath)
	switch p.ToolName {
	case "bash":
		hookwire.AsShell(&event, in.Command)
		event.Dir = hookwire.Resolve(m, event.Dir, in.Workdir)
		// A command that timed out has no status.
		event.Failed = event.Moment == hooks.AfterTool && (p.Response.Exit == nil || *p.Response.Exit != 0)
	case "read":
		hookwire.AsRead(&event, path)
	case "grep":
		query := hooks.Query{Pattern: in.Pattern, Glob: in.Glob, ShowsLines: true}
		hookwire.AsSearch(&event, hookwire.Resolve(m, event.Dir, in.Path), query)
	case "write":
		hookwire.AsEdit(&event, hookwire.Replacement(path, "", in.Content))
	case "edit":
		hookwire.AsEdit(&event, hookwire.Replacement(path, in.OldString, in.NewString))
	case "apply_patch":
		hookwire.AsEdit(&event, applypatch.Parse(in.Patch, event.Dir)...)
	case "task":
		hookwire.AsSpawn(&event, in.AgentType, in.Prompt)
		event.Spawn.Attached = mentionedFiles(m, event.Dir, in.Prompt)
	}
	if event.Action != hooks.Edit && p.Response.Output != "(no output)" {
		event.Output = p.Response.Output
	}
	return event, p.Reply, nil
}
