package opencode

import (
	"testing"

	"playbook/adapters/internal/dialecttest"
	"playbook/hooks"
)

func TestDecode(t *testing.T) {
	const before, after, project = hooks.BeforeTool, hooks.AfterTool, "/home/user/project"
	const beforeCall, afterCall = `{"hook_event_name":"PreToolUse","cwd":"` + project + `",`, `{"hook_event_name":"PostToolUse","cwd":"` + project + `",`
	edit := func(file, old, replacement string) hooks.Event {
		return hooks.Event{Moment: before, Action: hooks.Edit, Edits: []hooks.FileEdit{
			{Path: project + "/" + file, Whole: old == "", Hunks: []hooks.Hunk{{Old: old, New: replacement}}},
		}}
	}
	dialecttest.Decodes(t, Adapter().Dialect, map[string]hooks.Event{
		"before-bash":        {Moment: before, Action: hooks.Shell, Command: "touch f_ok"},
		"after-bash":         {Moment: after, Action: hooks.Shell, Command: "touch f_ok"},
		"before-read":        {Moment: before, Action: hooks.Read, Path: project + "/a.txt"},
		"before-demo_ping":   {Moment: before},
		"before-write":       edit("a.txt", "", "one\n"),
		"before-edit":        edit("a.txt", "one", "two"),
		"before-apply_patch": edit("b.txt", "", "hi\n"),

		beforeCall + `"tool_name":"bash","tool_input":{"command":"ls","workdir":"sub"}}`: {Moment: before, Action: hooks.Shell, Command: "ls", Dir: project + "/sub"},
		beforeCall + `"tool_name":"grep","tool_input":{"pattern":"KEY","include":".env"}}`: {
			Moment: before, Action: hooks.Search, Path: project, Query: hooks.Query{Pattern: "KEY", Glob: ".env", ShowsLines: true},
		},
		beforeCall + `"tool_name":"task","tool_input":{"subagent_type":"a","prompt":"p"}}`: {
			Moment: before, Action: hooks.Spawn, Spawn: hooks.SpawnRequest{AgentType: "a", Prompt: "p"},
		},
		afterCall + `"tool_name":"bash","tool_response":{"output":"no","exit":1}}`:      {Moment: after, Action: hooks.Shell, Output: "no", Failed: true},
		afterCall + `"tool_name":"bash","tool_response":{"output":"slow","exit":null}}`: {Moment: after, Action: hooks.Shell, Output: "slow", Failed: true},
	})
}

func FuzzDecode(f *testing.F) { dialecttest.Fuzz(f, Adapter().Dialect) }
