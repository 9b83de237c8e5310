package opencode

import (
	"slices"

	"playbook/adapters/internal/applypatch"
	"playbook/adapters/internal/hookwire"
	"playbook/hooks"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

// guardEntries: A plugin cannot hold a stop.
func guardEntries() []harness.GuardEntry {
	return slices.DeleteFunc(hookwire.Entries(), func(entry harness.GuardEntry) bool { return !slices.Contains(events(), entry.Event) })
}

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

// decode: A plugin cannot ask, so CanAsk stays false.
func decode(payload []byte, m machine.Machine) (hooks.Event, harness.Reply, error) {
	var p hookPayload
	if err := hookwire.Decode(payload, &p); err != nil {
		return hooks.Event{}, nil, err
	}
	event, in := p.Event(m), &p.Input
	if event.Moment == 0 {
		return event, nil, nil
	}
	path := hookwire.Resolve(m, event.Dir, in.FilePath)
	switch p.ToolName {
	case "bash":
		event.Action, event.Command, event.Dir = hooks.Shell, in.Command, hookwire.Resolve(m, event.Dir, in.Workdir)
		// A command that timed out has no status.
		event.Failed = event.Moment == hooks.AfterTool && (p.Response.Exit == nil || *p.Response.Exit != 0)
	case "read":
		event.Action, event.Path = hooks.Read, path
	case "grep":
		event.Action, event.Path = hooks.Search, hookwire.Resolve(m, event.Dir, in.Path)
		event.Query = hooks.Query{Pattern: in.Pattern, Glob: in.Glob, ShowsLines: true}
	case "write":
		event.Action, event.Edits = hooks.Edit, hookwire.Replacement(path, "", in.Content)
	case "edit":
		event.Action, event.Edits = hooks.Edit, hookwire.Replacement(path, in.OldString, in.NewString)
	case "apply_patch":
		event.Action, event.Edits = hooks.Edit, applypatch.Parse(in.Patch, event.Dir)
	case "task":
		event.Action, event.Spawn = hooks.Spawn, hooks.SpawnRequest{AgentType: in.AgentType, Prompt: in.Prompt}
		event.Spawn.Attached = mentionedFiles(m, event.Dir, in.Prompt)
	}
	if event.Action != hooks.Edit && p.Response.Output != "(no output)" {
		event.Output = p.Response.Output
	}
	return event, p.Reply, nil
}
