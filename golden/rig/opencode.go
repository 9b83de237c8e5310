package rig

import "playbook/golden/rig/mock"

type openCode struct{}

func (openCode) Name() string { return "opencode" }

func (openCode) launch(modelURL, prompt string) (args, env []string) {
	provider := `{"anthropic": {"options": {"baseURL": "` + modelURL + `/v1", "apiKey": "dummy"}, "models": {"mock": {}}}}`
	return []string{"run", "--model", "anthropic/mock", "--title", "scripted", prompt}, []string{
		`OPENCODE_CONFIG_CONTENT={"provider": ` + provider + `, "snapshot": false, "lsp": false, "formatter": false}`,
		"OPENCODE_DISABLE_AUTOUPDATE=1",
		"OPENCODE_DISABLE_MODELS_FETCH=1",
		// OpenCode looks up its plugin package at start-up, and waits over a minute unless the registry says no.
		"npm_config_registry=" + modelURL,
	}
}

func (openCode) shell(command string) mock.Turn {
	return mock.Turn{Tool: "bash", Args: mock.Args{"command": command, "description": "Scripted step"}}
}

func (openCode) read(path string) mock.Turn {
	return mock.Turn{Tool: "read", Args: mock.Args{"filePath": path}}
}

func (openCode) write(path, text string) mock.Turn {
	return mock.Turn{Tool: "write", Args: mock.Args{"filePath": path, "content": text}}
}

func (openCode) edit(path, before, after string) mock.Turn {
	return mock.Turn{Tool: "edit", Args: mock.Args{"filePath": path, "oldString": before, "newString": after}}
}

func (openCode) mcp(server, tool string) mock.Turn {
	return mock.Turn{Tool: server + "_" + tool, Args: mock.Args{}}
}

func (openCode) spawn(agent, prompt string) []mock.Turn {
	return []mock.Turn{{Tool: "task", Args: mock.Args{"description": "Scripted steps", "subagent_type": agent, "prompt": prompt}}}
}

func (openCode) report(text string) mock.Turn { return mock.Turn{Text: text} }
