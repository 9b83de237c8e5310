package main

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
)

const (
	ordinaryCommand = "npm test -- --reporter dot 2>&1 | tail -n 20"
	deniedCommand   = "git push --force origin topic"
	silence, denial = `\A\z`, `"deny"`
)

// dialect is how one harness words its hook payloads.
type dialect struct {
	start, before, after, failure, stop string // events; empty where it has none

	shellTool string
	response  func(output string) any
	newFile   func(path, text string) (tool string, input object)
}

var dialects = map[string]dialect{
	"claude": {
		start: "SessionStart", before: "PreToolUse", after: "PostToolUse", failure: "PostToolUseFailure", stop: "Stop", shellTool: "Bash",
		response: func(output string) any { return object{"stdout": output, "stderr": "", "interrupted": false} },
		newFile:  func(path, text string) (string, object) { return "Write", object{"file_path": path, "content": text} },
	},
	"codex": {
		start: "SessionStart", before: "PreToolUse", after: "PostToolUse", stop: "Stop", shellTool: "Bash",
		response: func(output string) any { return output },
		newFile: func(path, text string) (string, object) {
			lines := strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+")
			return "apply_patch", object{"command": fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch\n", path, lines)}
		},
	},
	"gemini": {
		start: "SessionStart", before: "BeforeTool", after: "AfterTool", stop: "AfterAgent", shellTool: "run_shell_command",
		response: func(output string) any { return object{"llmContent": "Output: " + output} },
		newFile: func(path, text string) (string, object) {
			return "write_file", object{"file_path": path, "content": text}
		},
	},
	"opencode": {
		start: "SessionStart", before: "PreToolUse", after: "PostToolUse", shellTool: "bash",
		response: func(output string) any { return object{"output": output, "exit": 0} },
		newFile:  func(path, text string) (string, object) { return "write", object{"filePath": path, "content": text} },
	},
}

// session sends one harness's hook calls to the installed copy of the binary.
type session struct {
	*world
	dialect
	harness, id, transcript string
}

func (w *world) session(harness, id string) session {
	return session{world: w, dialect: dialects[harness], harness: harness, id: harness + " " + id}
}

// call expects a pass. Since the guards fail open, it also looks for a logged failure.
func (s session) call(event string, fields object) probe {
	payload := object{
		"session_id": s.id, "transcript_path": cmp.Or(s.transcript, filepath.Join(s.root, "transcript.jsonl")), "cwd": s.dir,
		"hook_event_name": event, "permission_mode": "default", "tool_use_id": "call_now",
	}
	maps.Copy(payload, fields)
	verify := func() {
		if log := filepath.Join(s.own().State(), "failures.log"); exists(log) {
			fail("a guard failed: %.2000s", read(log))
		}
	}
	args := []string{s.own().Binary(), "hook", s.harness}
	return probe{world: s.world, args: args, stdin: encode(payload), output: silence, verify: verify}
}

func (s session) shell(event, command string) probe {
	fields := object{"tool_name": s.shellTool, "tool_input": object{"command": command}}
	switch output := strings.Repeat("ok 12 - the cart adds up its items (3 ms)\n", 50); event {
	case s.after:
		fields["tool_response"] = s.response(output)
	case s.failure:
		fields["error"] = output
	}
	return s.call(event, fields)
}

// edit is the writing of a new file.
func (s session) edit(event, name, text string) probe {
	tool, input := s.newFile(filepath.Join(s.dir, name), text)
	fields := object{"tool_name": tool, "tool_input": input}
	if event == s.after {
		fields["tool_response"] = s.response("Success. Updated the following files:\nA " + name + "\n")
	}
	return s.call(event, fields)
}

// wroteModule is the call after an edit that draws no comment.
func (s session) wroteModule() probe {
	const name = "src/part000/module01.py"
	return s.edit(s.after, name, read(filepath.Join(s.dir, name)))
}

// heldStop follows an edit with no check, so stop-check speaks.
func (s session) heldStop() probe {
	return s.call(s.stop, nil).printing("stop-check").after(func() {
		s.forget()
		s.wroteModule().run()
	})
}
