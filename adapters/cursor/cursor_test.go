package cursor

import (
	"testing"

	"playbook/adapters/claude"
	"playbook/adapters/internal/dialecttest"
	"playbook/hooks"
)

const (
	shell = "\uFEFF" + `{"hook_event_name":"preToolUse","cursor_version":"3.1","conversation_id":"c","cwd":"","transcript_path":null,
		"workspace_roots":["/home/user/project"],"tool_name":"Shell","tool_input":{"command":"ls"}}`
	start = `{"cursor_version":"3.1","cwd":"/home/user/project",`
	// Claude Code has no tool called Shell, whatever the input holds.
	hosts = `{"hook_event_name":"PreToolUse","cwd":"/home/user/project","tool_name":"Shell","tool_input":{"cursor_version":"3"}}`
)

func TestDecode(t *testing.T) {
	const before, after = hooks.BeforeTool, hooks.AfterTool
	written := []hooks.FileEdit{{Path: "/home/user/project/a", Whole: true, Hunks: []hooks.Hunk{{New: "x"}}}}
	dialecttest.Decodes(t, Beside(claude.Adapter().Dialect), map[string]hooks.Event{
		shell: {Moment: before, Action: hooks.Shell, Command: "ls"},
		hosts: {Moment: before},
		start + `"hook_event_name":"preToolUse","tool_name":"Write","tool_input":{"path":"a","contents":"x"}}`: {
			Moment: before, Action: hooks.Edit, Edits: written,
		},
		start + `"hook_event_name":"postToolUse","tool_name":"Shell","tool_output":"{\"stdout\":\"a\\nb\"}"}`: {
			Moment: after, Action: hooks.Shell, Output: "a\nb",
		},
		start + `"hook_event_name":"stop","loop_count":1}`: {Moment: hooks.Stop, Resumed: true},
	})
}

func FuzzDecode(f *testing.F) {
	dialecttest.Fuzz(f, Beside(claude.Adapter().Dialect), shell, hosts, start+`"hook_event_name":"postToolUse","tool_output":"[1]"}`)
}
