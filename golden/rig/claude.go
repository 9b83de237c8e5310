package rig

import "playbook/golden/rig/mock"

type claude struct{}

func (claude) Name() string { return "claude" }

func (claude) launch(modelURL, prompt string) (args, env []string) {
	const tools = "Bash,PowerShell,Read,Edit,Write,Agent,ExitWorktree,mcp__" + MCPName
	return []string{"-p", prompt, "--allowedTools", tools},
		[]string{"ANTHROPIC_BASE_URL=" + modelURL, "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
}

func (claude) shell(command string) mock.Turn {
	return mock.Turn{Tool: "Bash", Args: mock.Args{"command": command}}
}

func (claude) read(path string) mock.Turn {
	return mock.Turn{Tool: "Read", Args: mock.Args{"file_path": path}}
}

func (claude) write(path, text string) mock.Turn {
	return mock.Turn{Tool: "Write", Args: mock.Args{"file_path": path, "content": text}}
}

func (claude) edit(path, before, after string) mock.Turn {
	return mock.Turn{Tool: "Edit", Args: mock.Args{"file_path": path, "old_string": before, "new_string": after}}
}

func (claude) mcp(server, tool string) mock.Turn {
	return mock.Turn{Tool: "mcp__" + server + "__" + tool, Args: mock.Args{}}
}

func (claude) spawn(agent, prompt string) []mock.Turn {
	args := mock.Args{"description": "Scripted steps", "subagent_type": agent, "prompt": prompt, "run_in_background": false}
	return []mock.Turn{{Tool: "Agent", Args: args}}
}

func (claude) report(text string) mock.Turn { return mock.Turn{Text: text} }
