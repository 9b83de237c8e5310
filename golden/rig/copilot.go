package rig

import "playbook/golden/rig/mock"

// Copilot drives Copilot CLI, which has no adapter but runs the hooks in a project's Claude Code settings.
// Of the steps, it takes Shell, Call and Say.
var Copilot Driver = copilot{}

type copilot struct{ claude }

func (copilot) Name() string { return "copilot" }

func (copilot) launch(modelURL, prompt string) (args, env []string) {
	return []string{"--allow-all-tools", "--trust-folder", "-p", prompt}, []string{
		"COPILOT_OFFLINE=true",
		"COPILOT_AUTO_UPDATE=false",
		"COPILOT_PROVIDER_TYPE=anthropic",
		"COPILOT_PROVIDER_BASE_URL=" + modelURL,
		"COPILOT_PROVIDER_API_KEY=dummy",
		"COPILOT_MODEL=mock",
	}
}

func (copilot) shell(command string) mock.Turn {
	return mock.Turn{Tool: "bash", Args: mock.Args{"command": command, "description": "Scripted step"}}
}
