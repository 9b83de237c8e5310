package codex

import (
	"testing"

	"playbook/adapters/internal/dialecttest"
	"playbook/hooks"
)

func TestDecode(t *testing.T) {
	const before, after, project = hooks.BeforeTool, hooks.AfterTool, "/home/user/project"
	const mention = `echo apply_patch '*** Begin Patch'`
	review := hooks.SpawnRequest{AgentType: "playbook-reviewer", Prompt: "Review the diff"}
	heredoc := []hooks.FileEdit{{Path: project + "/sub/heredoc.py", Whole: true, Hunks: []hooks.Hunk{{New: "z = 1\n"}}}}
	events := map[string]hooks.Event{
		"session-start":               {Moment: hooks.Start},
		"permission-request":          {},
		"pre-tool-use-bash":           {Moment: before, Action: hooks.Shell, Command: "echo hello"},
		"post-tool-use-bash":          {Moment: after, Action: hooks.Shell, Command: "echo hello", Output: "hello\n"},
		"pre-tool-use-spawn-agent":    {Moment: before, Action: hooks.Spawn, Spawn: review},
		"pre-tool-use-spawn-agent-v1": {Moment: before, Action: hooks.Spawn, Spawn: review},
		"pre-tool-use-wait-agent":     {Moment: before},
		"stop-after-block":            {Moment: hooks.Stop, Resumed: true},
		"pre-tool-use-bash-in-subagent": {
			Moment: before, Action: hooks.Shell, Command: "echo reviewing", AgentID: "01a2d755-0040-7a21-b006-4b939e524588", AgentType: "playbook-reviewer",
		},
		"pre-tool-use-apply-patch-multi": {Moment: before, Action: hooks.Edit, Edits: []hooks.FileEdit{
			{Path: project + "/one.py", Whole: true, Hunks: []hooks.Hunk{{New: "a = 1\n"}}},
			{Path: project + "/new.py", Hunks: []hooks.Hunk{{Old: "y = 1\n", New: "y = 2\n"}}},
			{Path: project + "/app.py", Deleted: true},
		}},
		"pre-tool-use-apply-patch-move": {Moment: before, Action: hooks.Edit, Edits: []hooks.FileEdit{
			{Path: project + "/name.py", MovedTo: project + "/sub/renamed.py", Hunks: []hooks.Hunk{{Old: "x = 1\n", New: "x = 3\n"}}},
		}},
		"pre-tool-use-apply-patch-via-shell": {Moment: before, Action: hooks.Edit, Dir: project + "/sub", Edits: heredoc},
		"pre-tool-use-bash-wrapping-patch": {
			Moment: before, Action: hooks.Shell, Edits: heredoc,
			Command: "cd sub && apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: heredoc.py\n+z = 1\n*** End Patch\nEOF\n",
		},
		`{"hook_event_name":"PreToolUse","cwd":"` + project + `","tool_name":"Bash","tool_input":{"command":"` + mention + `"}}`: {
			Moment: before, Action: hooks.Shell, Command: mention,
		},
		`{"hook_event_name":"PostToolUse","cwd":"` + project + `","tool_name":"mcp__a__b","tool_response":{"content":[{"type":"text","text":"hi"}]}}`: {
			Moment: after, Output: "hi",
		},
	}
	for payload, event := range events {
		event.TypesUnseen = event.Action == hooks.Shell
		events[payload] = event
	}
	dialecttest.Decodes(t, Adapter().Dialect, events)
}

func FuzzDecode(f *testing.F) { dialecttest.Fuzz(f, Adapter().Dialect) }
