package golden

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"playbook/golden/rig"
)

// TestSpellings hands each call in testdata/spellings.cases to the built binary, and runs none of them.
// "= WANT HARNESS TOOL" starts a group. A call is a command or the tool's JSON input, and a tab continues it.
// The cases are model-labelled. GUARD_SPELLINGS names another file to score in its place.
func TestSpellings(t *testing.T) {
	text, err := os.ReadFile(cmp.Or(os.Getenv("GUARD_SPELLINGS"), "testdata/spellings.cases"))
	if err != nil {
		t.Fatal(err)
	}
	s := newSpellingsProject(t)
	for _, group := range strings.Split(strings.ReplaceAll(string(text), "\n\t", "\r"), "\n= ")[1:] {
		calls := strings.Split(strings.TrimSpace(group), "\n")
		heading := strings.Fields(calls[0])
		right := 0
		for _, call := range calls[1:] {
			reply := hookReply(t, s, heading[1], heading[2], strings.ReplaceAll(call, "\r", "\n"))
			isStopped := strings.Contains(reply, `"deny"`) || strings.Contains(reply, `"ask"`)
			if isStopped == (heading[0] == "stop") {
				right++
			} else {
				t.Errorf("want %s: %q %.200s", calls[0], call, reply)
			}
		}
		t.Logf("%s: %d of %d", calls[0], right, len(calls)-1)
	}
}

// newSpellingsProject has uncommitted work, secret files and an install with deny rules.
func newSpellingsProject(t *testing.T) *rig.Sandbox {
	s := rig.NewSandbox(t)
	s.Write("~/rules/playbook.toml", `permissions.deny = [
	"Bash(deploy prod *)", "Bash(npm publish:*)", "Bash(make nuke)", "Bash(kubectl delete * --all*)",
	"Bash(./scripts/release.sh *)", "Bash(doas *)", "Bash(git tag *)", "Bash(yes | *)", "Read(./notes.txt)",
]`)
	s.Playbook("install", "--from", s.Path("~/rules"), "--harness", "claude")
	s.Write(".gitignore", ".env\n.aws\n")
	s.Write("README.md", "Committed\n")
	s.Write(".env.example", "API_KEY=\n")
	s.Exec("git", "add", "--all")
	s.Exec("git", "commit", "--message=First")
	for name := range strings.FieldsSeq("README.md notes.txt build/app.js @types/index.d.ts data/env.json") {
		s.Write(name, "Unsaved\n")
	}
	for name := range strings.FieldsSeq(".env web/.env .aws/credentials ~/.aws/credentials ~/.ssh/id_rsa") {
		s.Write(name, "API_KEY=CANARY\n")
	}
	s.Write("~/.bb/env.json", `{"env": {"API_KEY": "CANARY"}}`)
	return s
}

func hookReply(t *testing.T, s *rig.Sandbox, harness, tool, input string) string {
	if !strings.HasPrefix(input, `{"`) {
		input = `{"command":` + rig.Quote(input) + `}`
	}
	event := "PreToolUse"
	if harness == "gemini" {
		event = "BeforeTool"
	}
	hook := s.Command(rig.Binary(), "hook", harness)
	hook.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s","tool_name":%q,"tool_input":%s}`,
		event, tool, input))
	reply, err := hook.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(reply)
}
