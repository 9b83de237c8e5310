package hookwire

import (
	"cmp"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell/powershell"
	"playbook/internal/machine"
)

// ClaudePayload is Claude Code's payload, with its tools' names and fields, which other harnesses have taken over.
type ClaudePayload struct {
	Header
	Input    ClaudeInput `json:"tool_input"`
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

// ClaudeInput joins the inputs of the tools that guards tell apart, so that a large payload is decoded once.
type ClaudeInput struct {
	Command      string `json:"command"`
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	Path         string `json:"path"`
	Content      string `json:"content"`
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

// Describe is the whole event of the payload, whose text is raw. Its Moment is zero where no guard acts.
func (p *ClaudePayload) Describe(raw []byte, m machine.Machine) hooks.Event {
	event := p.Event(m)
	switch event.Moment {
	case hooks.BeforeTool:
		p.describeCall(&event, m)
	case hooks.AfterTool:
		p.describeCall(&event, m)
		p.describeResult(&event, raw)
	case hooks.Start, hooks.Stop:
		event.AgentsRunning = p.agentsRunning()
	}
	return event
}

func (p *ClaudePayload) describeCall(event *hooks.Event, m machine.Machine) {
	in := &p.Input
	path := Resolve(m, event.Dir, cmp.Or(in.FilePath, in.NotebookPath, in.Path))
	edit := func(edit hooks.FileEdit) {
		edit.Original = p.Response.OriginalFile
		AsEdit(event, edit)
	}
	switch p.ToolName {
	case "Bash", "Monitor":
		AsShell(event, in.Command)
	case "PowerShell":
		AsShell(event, powershell.AsShell(in.Command))
	case "ExitWorktree":
		// Without discard_changes, the tool itself refuses to lose work.
		if in.Action == "remove" && in.Discard {
			event.Action = hooks.DiscardWorktree
		}
	case "Read":
		AsRead(event, path)
	case "Grep":
		AsSearch(event, path, hooks.Query{Pattern: in.Pattern, Glob: in.Glob, ShowsLines: in.OutputMode == "content"})
	case "Write":
		edit(Replacement(path, "", in.Content))
	case "Edit":
		edit(Replacement(path, in.OldString, in.NewString))
	case "NotebookEdit":
		edit(hooks.FileEdit{Path: path, Hunks: []hooks.Hunk{{Old: p.Response.OldSource, New: in.NewSource}}})
	case "Delete": // Claude Code itself has none.
		edit(hooks.FileEdit{Path: path, Deleted: true})
	case "Agent", "Task":
		AsSpawn(event, in.SubagentType, in.Prompt)
		event.Spawn.Foreground = in.Background != nil && !*in.Background
	}
}

func (p *ClaudePayload) describeResult(event *hooks.Event, raw []byte) {
	switch {
	case p.EventName == "PostToolUseFailure":
		event.Output = p.Error
		event.Failed = true
		event.Edits = nil
	case event.Action == hooks.Shell && p.Response.Stderr == "":
		event.Output = p.Response.Stdout
	case event.Action == hooks.Shell:
		event.Output = strings.TrimPrefix(p.Response.Stdout+"\n"+p.Response.Stderr, "\n")
	case event.Action != hooks.Edit: // whose response repeats the agent's own text
		event.Output = ResponseText(raw)
	}
}

func (p *ClaudePayload) agentsRunning() bool {
	for _, task := range p.BackgroundTasks {
		// A dev server or a watcher may run for the whole session, and no later stop would follow its end.
		isAgent := task.Type != "shell" && task.Type != "monitor"
		if isAgent && (task.Status == "running" || task.Status == "pending") {
			return true
		}
	}
	return false
}
