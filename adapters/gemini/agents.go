package gemini

import (
	"slices"
	"strings"

	"playbook/adapters/internal/target"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/harness"
)

// agentHeader has no other keys, since an unknown one drops the subagent.
type agentHeader struct {
	Name        string    `yaml:"name"`
	Description string    `yaml:"description"`
	Tools       *[]string `yaml:"tools,omitempty"`
}

func isBuiltIn(name string) bool {
	return slices.Contains([]string{"codebase_investigator", "cli_help", "generalist", "browser_agent"}, slug(name))
}

func noteApproval(s *harness.Setup) {
	if s.Shared() {
		const text = "Start Gemini CLI in the project, and accept its subagents when it asks."
		s.Note(harness.Note{Kind: harness.Next, Text: text, OnlyIfChanged: []claim.Part{claim.Agents}})
	}
}

func renderAgent(s *harness.Setup, agent content.Agent) ([]byte, error) {
	header := agentHeader{Name: slug(agent.Name), Description: agent.Description}
	if header.Name != agent.Name {
		s.Inform("subagent %s is called %s, since Gemini CLI takes no other characters", agent.Name, header.Name)
	}
	if !target.LimitsTools(agent) {
		return target.MarkdownAgent(s, agent, header, nil)
	}
	tools, mcp, missing := toolbox().Translate(agent.Tools)
	if i := slices.Index(tools, spawnTool); i >= 0 { // A subagent cannot start another.
		tools = slices.Delete(tools, i, i+1)
		missing = append(missing, "Agent")
	}
	for _, name := range mcp {
		if strings.Count(name, "__") == 1 {
			name += "__*" // all of a server's tools
		}
		tools = append(tools, mcpName(name))
	}
	header.Tools = &tools
	return target.MarkdownAgent(s, agent, header, missing)
}

func slug(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(letters+"0123456789_", r) {
			return r
		}
		return '-'
	}, strings.ToLower(name))
}

const letters = "abcdefghijklmnopqrstuvwxyz"
