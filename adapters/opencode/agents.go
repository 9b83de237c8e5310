package opencode

import (
	"slices"
	"strings"

	"playbook/adapters/internal/target"
	"playbook/internal/content"
	"playbook/internal/harness"
)

type agentHeader struct {
	Name        string            `yaml:"name"`
	Description string            `yaml:"description"`
	Mode        string            `yaml:"mode"`
	Permission  map[string]string `yaml:"permission,omitempty"`
}

// isBuiltIn lists what `opencode agent list` prints. With build and plan both made subagents, OpenCode does not start.
func isBuiltIn(name string) bool {
	return slices.Contains([]string{"build", "plan", "general", "explore", "compaction", "summary", "title"}, name)
}

// renderAgent denies the tools that a subagent does not list. To allow the rest would override the user's limits.
func renderAgent(s *harness.Setup, agent content.Agent) ([]byte, error) {
	header := agentHeader{Name: agent.Name, Description: agent.Description, Mode: "subagent"}
	if !target.LimitsTools(agent) {
		return target.MarkdownAgent(s, agent, header, nil)
	}
	tools, mcp, missing := toolbox().Translate(agent.Tools)
	header.Permission = map[string]string{}
	for _, tool := range strings.Fields("bash read grep glob webfetch websearch skill todowrite question task") {
		if !slices.Contains(tools, tool) {
			header.Permission[tool] = "deny"
		}
	}
	if !slices.Contains(tools, "apply_patch") {
		header.Permission["edit"] = "deny" // which covers every way to write
	}
	for _, server := range s.ServerNames() {
		ofServer := func(tool string) bool { return strings.HasPrefix(tool+"__", target.MCPPrefix+server+"__") }
		if !s.Playbook.IsPrivateSetting("mcp", server) && !slices.ContainsFunc(mcp, ofServer) {
			header.Permission[server+"_*"] = "deny"
		}
	}
	return target.MarkdownAgent(s, agent, header, missing)
}
