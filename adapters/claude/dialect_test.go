package claude

import (
	"strings"
	"testing"

	"playbook/adapters/internal/dialecttest"
	"playbook/hooks"
	"playbook/internal/harness"
)

const afterCall = `{"hook_event_name":"PostToolUse","cwd":"/home/user/project",`

func TestDecode(t *testing.T) {
	const before, after, project = hooks.BeforeTool, hooks.AfterTool, "/home/user/project"
	edit := func(file string, whole bool, old, replacement string, original *string) []hooks.FileEdit {
		return []hooks.FileEdit{{Path: project + "/" + file, Whole: whole, Hunks: []hooks.Hunk{{Old: old, New: replacement}}, Original: original}}
	}
	hello := hooks.SpawnRequest{AgentType: "general-purpose", Prompt: "Say hello."}
	foreground := hooks.SpawnRequest{AgentType: "general-purpose", Prompt: "Say hello.", Foreground: true}
	dialecttest.Decodes(t, Adapter().Dialect, map[string]hooks.Event{
		"SessionStart":                {Moment: hooks.Start},
		"UserPromptSubmit":            {},
		"PreToolUse-Bash":             {Moment: before, Action: hooks.Shell, Command: "echo hello"},
		"PreToolUse-Monitor":          {Moment: before, Action: hooks.Shell, Command: "echo tick"},
		"PreToolUse-Read":             {Moment: before, Action: hooks.Read, Path: project + "/main.py"},
		"PreToolUse-Glob":             {Moment: before},
		"PreToolUse-Grep":             {Moment: before, Action: hooks.Search, Path: project, Query: hooks.Query{Pattern: "bye", ShowsLines: true}},
		"PreToolUse-Write":            {Moment: before, Action: hooks.Edit, Edits: edit("new.py", true, "", "x = 1\n", nil)},
		"PreToolUse-Edit":             {Moment: before, Action: hooks.Edit, Edits: edit("main.py", false, "hello", "bye", nil)},
		"PreToolUse-Agent-default":    {Moment: before, Action: hooks.Spawn, Spawn: hello},
		"PreToolUse-Agent-foreground": {Moment: before, Action: hooks.Spawn, Spawn: foreground},
		"PostToolUse-Bash":            {Moment: after, Action: hooks.Shell, Command: "echo hello", Output: "hello"},
		"PostToolUse-Write-overwrite": {Moment: after, Action: hooks.Edit, Edits: edit("new.py", true, "", "x = 2\n", new("x = 1\n"))},
		"PostToolUse-NotebookEdit":    {Moment: after, Action: hooks.Edit, Edits: edit("n.ipynb", false, "1", "2", nil)},
		"PostToolUse-Read":            {Moment: after, Action: hooks.Read, Path: project + "/main.py", Output: "print('hello')\n"},
		"PostToolUse-Grep":            {Moment: after, Action: hooks.Search, Path: project, Query: hooks.Query{Pattern: "bye", ShowsLines: true}, Output: "main.py:1:print('bye')"},
		"PostToolUseFailure-Bash":     {Moment: after, Action: hooks.Shell, Command: "echo oops >&2; exit 3", Output: "Exit code 3\noops", Failed: true},
		"SubagentStop":                {AgentID: "a09d74af2c797fd01", AgentType: "general-purpose"},
		"Stop-after-block":            {Moment: hooks.Stop, Resumed: true},
		"Stop-background-running":     {Moment: hooks.Stop, AgentsRunning: true},

		afterCall + `"tool_name":"mcp__a__b","tool_input":{"command":[1]},"tool_response":[{"type":"text","text":"hi"},{"type":"image","data":"AA"}]}`: {Moment: after, Output: "hi"},
		afterCall + `"tool_name":"WebFetch","tool_response":{"result":"page","code":200}}`:                                                             {Moment: after, Output: "page"},
		afterCall + `"tool_name":"Bash","tool_input":{"run_in_background":"no","command":"ls"}}`:                                                       {Moment: after, Action: hooks.Shell, Command: "ls"},
		`{"hook_event_name":"PostToolUseFailure","cwd":"/home/user/project","tool_name":"Write","error":"no"}`:                                         {Moment: after, Action: hooks.Edit, Output: "no", Failed: true},

		`{"hook_event_name":"Stop","cwd":"/home/user/project","background_tasks":[{"type":"shell","status":"running"},{"type":"monitor","status":"running"}]}`: {Moment: hooks.Stop},
	})
}

func TestReply(t *testing.T) {
	for _, c := range []struct {
		payload  string
		decision hooks.Decision
		want     string
	}{
		{"PreToolUse-Bash", hooks.Deny, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"R\n\nN"}}`},
		{"PreToolUse-Bash", hooks.Ask, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"R","additionalContext":"N"}}`},
		{"PreToolUse-Bash", hooks.Note, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","additionalContext":"N"}}`},
		{"PostToolUse-Edit", hooks.Deny, `{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"R\n\nN"}}`},
		{"PostToolUseFailure-Bash", hooks.Note, `{"hookSpecificOutput":{"hookEventName":"PostToolUseFailure","additionalContext":"N"}}`},
		{"Stop", hooks.Deny, `{"decision":"block","reason":"R\n\nN"}`},
		{"Stop", hooks.Note, `{"systemMessage":"N"}`},
	} {
		_, reply, err := decode(dialecttest.Payload(t, c.payload), dialecttest.Machine())
		if err != nil {
			t.Fatal(err)
		}
		answer := harness.Answer{Decision: c.decision, Notes: "N"}
		if c.decision != hooks.Note {
			answer.Reason = "R"
		}
		if got := strings.TrimSpace(string(reply(answer))); got != c.want {
			t.Errorf("%s, %v:\n got %s\nwant %s", c.payload, c.decision, got, c.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	dialecttest.Fuzz(f, Adapter().Dialect)
}
