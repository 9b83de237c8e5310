package rig

import (
	"fmt"
	"strings"
	"testing"
)

func TestMain(m *testing.M) { MainIsolated(m) }

// handMade is a subagent and an MCP server in each harness's own format, so the drivers are shown to work without playbook.
func handMade(driver Driver, program, argument string) map[string]string {
	program, argument = Quote(program), Quote(argument)
	servers := fmt.Sprintf(`{"mcpServers": {"demo": {"command": %s, "args": [%s], "env": {"MCP_GREETING": "hello"}}}}`, program, argument)
	agent := "---\nname: helper\ndescription: Helps\n---\nHELPER-BODY\n"
	return map[Driver]map[string]string{
		Claude: {"~/.claude.json": servers, "~/.claude/agents/helper.md": agent},
		Gemini: {"~/.gemini/settings.json": servers, "~/.gemini/agents/helper.md": agent},
		Codex: {
			"~/.codex/config.toml":        fmt.Sprintf("[mcp_servers.demo]\ncommand = %s\nargs = [%s]\nenv.MCP_GREETING = 'hello'\n", program, argument),
			"~/.codex/agents/helper.toml": "name = 'helper'\ndescription = 'Helps'\ndeveloper_instructions = 'HELPER-BODY'\n",
		},
		OpenCode: {
			"~/.config/opencode/opencode.json":    fmt.Sprintf(`{"mcp": {"demo": {"type": "local", "command": [%s, %s], "environment": {"MCP_GREETING": "hello"}}}}`, program, argument),
			"~/.config/opencode/agents/helper.md": "---\ndescription: Helps\nmode: subagent\n---\nHELPER-BODY\n",
			"~/.config/opencode/plugins/none.js":  "export const None = async () => ({})\n",
		},
	}[driver]
}

func TestEveryDriverTakesEveryStep(t *testing.T) {
	for _, driver := range []Driver{Claude, Codex, Gemini, OpenCode} {
		t.Run(driver.Name(), func(t *testing.T) {
			t.Parallel()
			s := NewSandbox(t)
			program, argument := MCPServer(t)
			for name, text := range handMade(driver, program, argument) {
				s.Write(name, text)
			}
			s.Write("notes.txt", "FILE-TEXT\n")
			session := s.Run(driver,
				Shell("expr 4000 + 321"),
				ReadFile("notes.txt"),
				WriteFile("new.txt", "one\ntwo\n"),
				EditFile("new.txt", "two", "three"),
				Spawn("helper", Shell("expr 8000 + 765")),
				CallMCP(MCPName, "ping"),
				Say("ALL-SAID"),
			)
			for text, wanted := range map[string][]string{
				session.Last():             {"4321", "FILE-TEXT", "pong hello"},
				session.Subagent("helper"): {"HELPER-BODY", "8765"},
				session.Output:             {"ALL-SAID"},
				s.Read("new.txt"):          {"one\nthree\n"},
			} {
				for _, want := range wanted {
					if !strings.Contains(text, want) {
						t.Errorf("%q is missing", want)
					}
				}
			}
		})
	}
}

func TestCodexRunsAHookOnlyOnceItIsTrusted(t *testing.T) {
	t.Parallel()
	s := NewSandbox(t)
	s.Write("~/.codex/hooks.json", `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo yes > fired"}]}]}}`)
	for _, want := range []struct{ status, fired string }{{"untrusted", ""}, {"trusted", "yes\n"}} {
		hooks := s.CodexHooks()
		s.Run(Codex, Shell("true"))
		if len(hooks) != 1 || hooks[0].TrustStatus != want.status || s.Read("fired") != want.fired {
			t.Fatalf("hooks %+v, fired %q; want %+v", hooks, s.Read("fired"), want)
		}
		s.TrustCodexHooks(hooks...)
	}
}
