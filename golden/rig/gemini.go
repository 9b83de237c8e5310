package rig

import "playbook/golden/rig/mock"

type gemini struct{}

func (gemini) Name() string { return "gemini" }

func (gemini) launch(modelURL, prompt string) (args, env []string) {
	return []string{"--yolo", "--model", "gemini-2.5-pro", "--prompt", prompt}, []string{
		// Only Vertex mode takes another address with no entry in the settings file.
		"GOOGLE_GENAI_USE_VERTEXAI=true",
		"GOOGLE_VERTEX_BASE_URL=" + modelURL,
		"GOOGLE_API_KEY=dummy",
		"GEMINI_CLI_TRUST_WORKSPACE=true",
		"GEMINI_CLI_NO_RELAUNCH=true", // saves a second start of Node.js
	}
}

func (gemini) shell(command string) mock.Turn {
	return mock.Turn{Tool: "run_shell_command", Args: mock.Args{"command": command}}
}

func (gemini) read(path string) mock.Turn {
	return mock.Turn{Tool: "read_file", Args: mock.Args{"file_path": path}}
}

func (gemini) write(path, text string) mock.Turn {
	return mock.Turn{Tool: "write_file", Args: mock.Args{"file_path": path, "content": text}}
}

func (gemini) edit(path, before, after string) mock.Turn {
	return mock.Turn{Tool: "replace", Args: mock.Args{"file_path": path, "instruction": "Edit", "old_string": before, "new_string": after}}
}

func (gemini) mcp(server, tool string) mock.Turn {
	return mock.Turn{Tool: "mcp_" + server + "_" + tool, Args: mock.Args{}}
}

func (gemini) spawn(agent, prompt string) []mock.Turn {
	return []mock.Turn{{Tool: "invoke_agent", Args: mock.Args{"agent_name": agent, "prompt": prompt}}}
}

func (gemini) report(text string) mock.Turn {
	return mock.Turn{Tool: "complete_task", Args: mock.Args{"result": text}}
}
