package rig

import (
	"strings"

	"playbook/golden/rig/mock"
)

// codex uses a model in code mode, as nearly all of Codex's models are: tools are called from JavaScript.
type codex struct{}

func (codex) Name() string { return "codex" }

func (codex) launch(modelURL, prompt string) (args, env []string) {
	return []string{
		"exec", "--sandbox", "danger-full-access", "--model", "gpt-6.3-astra",
		"-c", "approval_policy=never",
		"-c", "analytics.enabled=false",
		"-c", "model_provider=mock",
		"-c", `model_providers.mock={name="mock", wire_api="responses", base_url="` + modelURL + `/v1"}`,
		prompt,
	}, nil
}

func codexCall(tool, argument string) mock.Turn {
	return mock.Turn{Tool: "exec", Freeform: "text(await tools." + tool + "(" + argument + "))"}
}

func (codex) shell(command string) mock.Turn {
	return codexCall("exec_command", "{cmd: "+Quote(command)+"}")
}

// CodexTerminal starts a command in a terminal of Codex's, and then types a line into it.
func CodexTerminal(command, line string) Step {
	code := "const started = await tools.exec_command({cmd: " + Quote(command) + ", tty: true, yield_time_ms: 500})\n" +
		"text(await tools.write_stdin({session_id: started.session_id, yield_time_ms: 9000, chars: " +
		Quote(line+"; exit\n") + "}))"
	return func(*planner) []mock.Turn { return []mock.Turn{{Tool: "exec", Freeform: code}} }
}

func (c codex) read(path string) mock.Turn { return c.shell("cat " + Quote(path)) }

func (codex) write(path, text string) mock.Turn {
	return codexPatch("*** Add File: " + path + "\n" + prefixLines("+", text))
}

func (codex) edit(path, before, after string) mock.Turn {
	return codexPatch("*** Update File: " + path + "\n@@\n" + prefixLines("-", before) + prefixLines("+", after))
}

func codexPatch(section string) mock.Turn {
	return codexCall("apply_patch", Quote("*** Begin Patch\n"+section+"*** End Patch\n"))
}

func prefixLines(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n"
}

func (codex) mcp(server, tool string) mock.Turn { return codexCall("mcp__"+server+"__"+tool, "{}") }

func (codex) spawn(agent, prompt string) []mock.Turn {
	task := strings.ReplaceAll(agent, "-", "_")
	// A wait for a subagent that never started, or has already reported, would last its whole timeout.
	notRunning := func(request string) bool {
		return !strings.Contains(request, `"/root/`+task+`"`) || strings.Contains(request, "Sender: /root/"+task+"\n")
	}
	args := mock.Args{"task_name": task, "agent_type": agent, "message": prompt, "fork_turns": "none"}
	return []mock.Turn{
		{Namespace: "collaboration", Tool: "spawn_agent", Args: args},
		{Namespace: "collaboration", Tool: "wait_agent", Args: mock.Args{"timeout_ms": 60000}, Skip: notRunning},
	}
}

func (codex) report(text string) mock.Turn { return mock.Turn{Text: text} }
