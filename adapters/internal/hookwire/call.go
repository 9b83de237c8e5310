package hookwire

import (
	"path/filepath"
	"strings"

	"playbook/hooks"
	"playbook/internal/machine"
)

// Each As function describes an event's tool call as one of the actions that the guards tell apart.

// AsShell is for a tool that runs a command.
func AsShell(event *hooks.Event, command string) {
	event.Action = hooks.Shell
	event.Command = command
}

// AsRead is for a tool that shows a file.
func AsRead(event *hooks.Event, path string) {
	event.Action = hooks.Read
	event.Path = path
}

// AsSearch is for a tool that searches the content of a file or folder.
func AsSearch(event *hooks.Event, path string, query hooks.Query) {
	event.Action = hooks.Search
	event.Path = path
	event.Query = query
}

// AsEdit is for a tool that changes files.
func AsEdit(event *hooks.Event, edits ...hooks.FileEdit) {
	event.Action = hooks.Edit
	event.Edits = edits
}

// AsSpawn is for a tool that starts a subagent.
func AsSpawn(event *hooks.Event, agentType, prompt string) {
	event.Action = hooks.Spawn
	event.Spawn = hooks.SpawnRequest{AgentType: agentType, Prompt: prompt}
}

// Replacement is the edit of a tool that replaces text in a file. With no old text, it writes the whole file.
func Replacement(path, before, after string) hooks.FileEdit {
	return hooks.FileEdit{Path: path, Whole: before == "", Hunks: []hooks.Hunk{{Old: before, New: after}}}
}

// Resolve makes a tool's path absolute. An empty path is dir.
func Resolve(m machine.Machine, dir, path string) string {
	if filepath.IsAbs(path) || path == "~" || strings.HasPrefix(path, "~/") {
		return m.Abs(path)
	}
	return filepath.Join(dir, path)
}
