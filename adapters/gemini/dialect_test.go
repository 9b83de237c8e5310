package gemini

import (
	"strings"
	"testing"

	"playbook/adapters/internal/dialecttest"
	"playbook/hooks"
	"playbook/internal/harness"
)

const (
	project    = "/home/user/project"
	beforeCall = `{"hook_event_name":"BeforeTool","cwd":"` + project + `",`
	afterCall  = `{"hook_event_name":"AfterTool","cwd":"` + project + `",`
)

func TestDecode(t *testing.T) {
	const before, after, file = hooks.BeforeTool, hooks.AfterTool, project + "/a.txt"
	dialecttest.Decodes(t, Adapter().Dialect, map[string]hooks.Event{
		"SessionStart":                 {Moment: hooks.Start},
		"BeforeAgent":                  {},
		"AfterAgent":                   {Moment: hooks.Stop},
		"BeforeTool-run_shell_command": {Moment: before, Action: hooks.Shell, Command: "touch f_ok"},
		"AfterTool-run_shell_command":  {Moment: after, Action: hooks.Shell, Command: "touch f_ok"},
		"BeforeTool-read_file":         {Moment: before, Action: hooks.Read, Path: file},
		"BeforeTool-mcp_demo_ping":     {Moment: before},
		"BeforeTool-write_file":        {Moment: before, Action: hooks.Edit, Edits: []hooks.FileEdit{{Path: file, Whole: true, Hunks: []hooks.Hunk{{New: "one\n"}}}}},
		"BeforeTool-replace":           {Moment: before, Action: hooks.Edit, Edits: []hooks.FileEdit{{Path: file, Hunks: []hooks.Hunk{{Old: "one", New: "two"}}}}},

		`{"hook_event_name":"SessionStart","cwd":"` + project + `","source":"resume"}`: {Moment: hooks.Start, Resumed: true},

		beforeCall + `"tool_name":"run_shell_command","tool_input":{"command":"ls","dir_path":"sub"}}`: {Moment: before, Action: hooks.Shell, Command: "ls", Dir: project + "/sub"},
		beforeCall + `"tool_name":"grep_search","tool_input":{"pattern":"KEY","include_pattern":".env"}}`: {
			Moment: before, Action: hooks.Search, Path: project, Query: hooks.Query{Pattern: "KEY", Glob: ".env", ShowsLines: true},
		},
		beforeCall + `"tool_name":"invoke_agent","tool_input":{"agent_name":"a","prompt":"p"}}`: {
			Moment: before, Action: hooks.Spawn, Spawn: hooks.SpawnRequest{AgentType: "a", Prompt: "p"},
		},
		afterCall + `"tool_name":"run_shell_command","tool_response":{"llmContent":"Output: a\nb\nExit Code: 3\nProcess Group PGID: 7"}}`: {
			Moment: after, Action: hooks.Shell, Output: "a\nb", Failed: true,
		},
		afterCall + `"tool_name":"replace","tool_response":{"llmContent":"no","error":{"message":"no"}}}`: {Moment: after, Action: hooks.Edit, Output: "no", Failed: true},
		afterCall + `"tool_name":"mcp_a_b","tool_response":{"llmContent":[{"text":"hi"}]}}`:               {Moment: after, Output: "hi"},
	})
}

func TestReply(t *testing.T) {
	for _, c := range []struct {
		payload  string
		decision hooks.Decision
		want     string
	}{
		{"BeforeTool-replace", hooks.Deny, `{"decision":"deny","reason":"N"}`},
		{"BeforeTool-replace", hooks.Note, `{"systemMessage":"N"}`},
		{"AfterTool-run_shell_command", hooks.Deny, `{"hookSpecificOutput":{"hookEventName":"AfterTool","additionalContext":"N"}}`},
		{"AfterAgent", hooks.Deny, `{"decision":"deny","reason":"N"}`},
		{"AfterAgent", hooks.Note, `{"systemMessage":"N"}`},
	} {
		_, reply, err := decode(dialecttest.Payload(t, c.payload), dialecttest.Machine())
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.TrimSpace(string(reply(harness.Answer{Decision: c.decision, Notes: "N"}))); got != c.want {
			t.Errorf("%s, %v:\n got %s\nwant %s", c.payload, c.decision, got, c.want)
		}
	}
}

func FuzzDecode(f *testing.F) { dialecttest.Fuzz(f, Adapter().Dialect) }
