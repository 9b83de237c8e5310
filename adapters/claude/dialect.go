package claude

import (
	"cmp"
	"strings"

	"playbook/adapters/internal/hookwire"
	"playbook/hooks"
	"playbook/hooks/shell/powershell"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

func guardEntries() []harness.GuardEntry {
	// A failing command fires this event in place of PostToolUse.
	return append(hookwire.Entries(), harness.GuardEntry{Event: "PostToolUseFailure", Timeout: hookwire.AfterToolTimeout})
}

type hookPayload struct {
	hookwire.Header
	cursorFields
	Input    hookInput `json:"tool_input"`
	Response struct {
		Stdout       string  `json:"stdout"`
		Stderr       string  `json:"stderr"`
		Interrupted  bool    `json:"interrupted"`
		BackgroundID string  `json:"backgroundTaskId"`
		OriginalFile *string `json:"originalFile"`
		OldSource    string  `json:"old_source"`
	} `json:"tool_response"`
	Error           string `json:"error"`
	BackgroundTasks []struct {
		Type   string `json:"type"`
		Status string `json:"status"`
	} `json:"background_tasks"`
}

// hookInput joins the inputs of the tools that guards tell apart, so that a large payload is decoded once.
type hookInput struct {
	Command      string `json:"command"`
	WorkingDir   string `json:"working_directory"`
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	Path         string `json:"path"`
	Content      string `json:"content"`
	Contents     string `json:"contents"`
	OldString    string `json:"old_string"`
	NewString    string `json:"new_string"`
	NewSource    string `json:"new_source"`
	Pattern      string `json:"pattern"`
	Glob         string `json:"glob"`
	OutputMode   string `json:"output_mode"`
	Prompt       string `json:"prompt"`
	SubagentType string `json:"subagent_type"`
	Background   *bool  `json:"run_in_background"`
	Action       string `json:"action"`
	Discard      bool   `json:"discard_changes"`
}

func decode(payload []byte, m machine.Machine) (hooks.Event, harness.Reply, error) {
	var p hookPayload
	if err := hookwire.Decode(payload, &p); err != nil {
		return hooks.Event{}, nil, err
	}
	if p.fromCursor() {
		p.translateCursor()
	}
	event := p.Event(m)
	switch event.Moment {
	case 0:
		return event, nil, nil
	case hooks.BeforeTool:
		p.describeCall(&event, m)
	case hooks.AfterTool:
		p.describeCall(&event, m)
		p.describeResult(&event, payload)
	default:
		for _, task := range p.BackgroundTasks {
			// A dev server or a watcher may run for the whole session, and no later stop would follow its end.
			if task.Type != "shell" && task.Type != "monitor" && (task.Status == "running" || task.Status == "pending") {
				event.AgentsRunning = true
			}
		}
	}
	if p.fromCursor() {
		return event, p.cursorReply, nil
	}
	event.CanAsk = m.Getenv("BB_THREAD_ID") == "" // bb approves an ask unseen
	event.Session = &session{
		machine: m, transcript: p.Transcript, cwd: event.Dir, agentID: p.AgentID, toolUseID: p.ToolUseID,
		eventName:  p.EventName,
		unfinished: p.ToolName == "Monitor" || p.Response.BackgroundID != "" || p.Response.Interrupted,
	}
	return event, p.Reply, nil
}

func (p *hookPayload) describeCall(event *hooks.Event, m machine.Machine) {
	in := &p.Input
	path := hookwire.Resolve(m, event.Dir, cmp.Or(in.FilePath, in.NotebookPath, in.Path))
	edit := func(edit hooks.FileEdit) {
		edit.Path, edit.Original = path, p.Response.OriginalFile
		event.Action, event.Edits = hooks.Edit, []hooks.FileEdit{edit}
	}
	switch p.ToolName {
	case "Bash", "Monitor":
		event.Action, event.Command = hooks.Shell, in.Command
	case "PowerShell":
		event.Action = hooks.Shell
		event.Command = powershell.AsShell(in.Command)
	case "ExitWorktree":
		// Without discard_changes, the tool itself refuses to lose work.
		if in.Action == "remove" && in.Discard {
			event.Action = hooks.DiscardWorktree
		}
	case "Read":
		event.Action, event.Path = hooks.Read, path
	case "Grep":
		event.Action, event.Path = hooks.Search, path
		event.Query = hooks.Query{Pattern: in.Pattern, Glob: in.Glob, ShowsLines: in.OutputMode == "content"}
	case "Write":
		edit(hooks.FileEdit{Whole: true, Hunks: []hooks.Hunk{{New: in.Content}}})
	case "Edit":
		// With no old text, Edit creates the file.
		edit(hooks.FileEdit{Whole: in.OldString == "", Hunks: []hooks.Hunk{{Old: in.OldString, New: in.NewString}}})
	case "NotebookEdit":
		edit(hooks.FileEdit{Hunks: []hooks.Hunk{{Old: p.Response.OldSource, New: in.NewSource}}})
	case "Delete":
		edit(hooks.FileEdit{Deleted: true})
	case "Agent", "Task":
		event.Action = hooks.Spawn
		event.Spawn = hooks.SpawnRequest{AgentType: in.SubagentType, Prompt: in.Prompt, Foreground: in.Background != nil && !*in.Background}
	}
}

func (p *hookPayload) describeResult(event *hooks.Event, payload []byte) {
	switch {
	case p.EventName == "PostToolUseFailure":
		event.Output, event.Failed, event.Edits = p.Error, true, nil
	case event.Action == hooks.Edit: // the response repeats the agent's own text
	case p.ToolOutput != "":
		event.Output = p.cursorOutput()
	case event.Action == hooks.Shell && p.Response.Stderr == "":
		event.Output = p.Response.Stdout
	case event.Action == hooks.Shell:
		event.Output = strings.TrimPrefix(p.Response.Stdout+"\n"+p.Response.Stderr, "\n")
	default:
		event.Output = hookwire.ResponseText(payload)
	}
}
