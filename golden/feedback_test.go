package golden

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"playbook/golden/rig"
)

// The feedback scenarios send captured payloads to the harness in $HARNESS, as session $SESSION with $TRANSCRIPT.
func init() {
	for name, command := range map[string]func(*testscript.TestScript, []string){
		"feed":      func(ts *testscript.TestScript, args []string) { feed(ts, args[0], args[1:]...) },
		"agent-run": agentRun,
		"backdate":  backdate,
		"repeat":    repeatLine,
	} {
		scriptCommands[name] = func(ts *testscript.TestScript, _ bool, args []string) { command(ts, args) }
	}
}

// capturedPayload loads a payload, moves it to the project, and sets fields given as a.b=text.
func capturedPayload(harness, name, project string, fields ...string) ([]byte, error) {
	text, err := os.ReadFile(filepath.Join("testdata/feedback", harness, name+".json"))
	if err != nil {
		return nil, err
	}
	var payload map[string]any
	if err := json.Unmarshal(bytes.ReplaceAll(text, []byte("/home/user/project"), []byte(project)), &payload); err != nil {
		return nil, err
	}
	for _, field := range fields {
		path, value, _ := strings.Cut(field, "=")
		object := payload
		if outer, inner, nested := strings.Cut(path, "."); nested {
			object, path = payload[outer].(map[string]any), inner
		}
		object[path] = value
	}
	return json.Marshal(payload)
}

// feed PAYLOAD [FIELD=TEXT | FIELD=@FILE]... runs the hook in the current folder.
func feed(ts *testscript.TestScript, name string, args ...string) {
	fields := []string{"session_id=" + ts.Getenv("SESSION") + "s", "transcript_path=" + cmp.Or(ts.Getenv("TRANSCRIPT"), ts.MkAbs(ts.Getenv("WORK")+"/transcript.jsonl"))}
	for _, arg := range args {
		if path, file, fromFile := strings.Cut(arg, "=@"); fromFile {
			arg = path + "=" + ts.ReadFile(file)
		}
		fields = append(fields, arg)
	}
	payload, err := capturedPayload(ts.Getenv("HARNESS"), name, ts.MkAbs("."), fields...)
	ts.Check(err)
	file := filepath.Join(ts.Getenv("WORK"), "payload.json")
	ts.Check(os.WriteFile(file, payload, 0o600))
	ts.Check(ts.Exec("/bin/sh", "-c", `exec "$0" hook "$HARNESS" <"$1"`, rig.Binary(), file))
}

// agent-run COMMAND runs a harmless command between its two hooks, as the harness would. It must not be stopped.
func agentRun(ts *testscript.TestScript, args []string) {
	const tick = 15 * time.Millisecond // keeps the files' times apart from those of the steps around
	command, isCodex := "tool_input.command="+args[0], ts.Getenv("HARNESS") == "codex"
	time.Sleep(tick)
	if isCodex {
		feed(ts, "pre-tool-use-bash", command)
	} else {
		feed(ts, "PreToolUse-Bash", command)
	}
	if strings.Contains(ts.ReadFile("stdout"), `"deny"`) {
		ts.Fatalf("the command was stopped")
	}
	status := 0
	if ts.Exec("bash", "-c", "exec 2>&1\n"+args[0]) != nil {
		status = 1
	}
	switch output := ts.ReadFile("stdout"); {
	case isCodex:
		id := fmt.Sprint("exec-", time.Now().UnixNano())
		record := fmt.Sprintf(`{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":%q,"exit_code":%d}}}`, id, status)
		ts.Check(os.WriteFile(filepath.Join(ts.Getenv("WORK"), "transcript.jsonl"), []byte(record+"\n"), 0o600))
		feed(ts, "post-tool-use-bash", command, "tool_use_id="+id, "tool_response="+output)
	case status == 0:
		feed(ts, "PostToolUse-Bash", command, "tool_response.stdout="+output)
	default:
		feed(ts, "PostToolUseFailure-Bash", command, "error=Exit code 1\n"+output)
	}
	time.Sleep(tick)
}

// backdate DURATION GLOB... makes files that much older than now, and puts that time in place of each THEN in them.
func backdate(ts *testscript.TestScript, args []string) {
	age, err := time.ParseDuration(args[0])
	ts.Check(err)
	then := time.Now().Add(-age)
	for _, pattern := range args[1:] {
		paths, err := filepath.Glob(ts.MkAbs(pattern))
		if err != nil || len(paths) == 0 {
			ts.Fatalf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			if text, err := os.ReadFile(path); err == nil {
				ts.Check(os.WriteFile(path, bytes.ReplaceAll(text, []byte("THEN"), []byte(then.UTC().Format(time.RFC3339))), 0o600))
			}
			ts.Check(os.Chtimes(path, then, then))
		}
	}
}

// repeat N LINE FILE writes a file of N equal lines.
func repeatLine(ts *testscript.TestScript, args []string) {
	n, err := strconv.Atoi(args[0])
	ts.Check(err)
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[2])), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), []byte(strings.Repeat(args[1]+"\n", n)), 0o644))
}
