package opencode

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/harness"
)

func places(at harness.Location) []claim.Place {
	places := []claim.Place{
		{Kind: claim.Entry, Path: at.SharedSkillsDir()},
		{Kind: claim.Entry, Path: agentFolder(at).Dir},
		{Kind: claim.Entry, Path: inFolder(at, "plugins")},
	}
	for _, file := range configFiles(at) {
		places = append(places, claim.Place{
			Kind: claim.Element, Path: file.Path, Format: file.Format, Hint: noStart,
			Ours: func(listed string) bool { return listed == at.Show(at.RulesFile()) },
		})
	}
	return places
}

func inFolder(at harness.Location, names ...string) string { return at.Path(".opencode", names...) }

// inClaudeFolder is a path where OpenCode looks for Claude Code's files, wherever Claude Code itself keeps them.
func inClaudeFolder(at harness.Location, name string) string {
	at.Dir = filepath.Join(at.Machine.Home, ".claude")
	return at.Path(".claude", name)
}

func installSkills(s *harness.Setup) error {
	return s.NamedSkillsIn(s.SharedSkillsDir(), inFolder(s.Location, "skills"), inFolder(s.Location, "skill"), inClaudeFolder(s.Location, "skills"))
}

type agentHeader struct {
	Name        string            `yaml:"name"`
	Description string            `yaml:"description"`
	Mode        string            `yaml:"mode"`
	Permission  map[string]string `yaml:"permission,omitempty"`
}

func agentFolder(at harness.Location) harness.AgentFolder {
	return harness.AgentFolder{
		Dir: inFolder(at, "agents"), Extension: ".md",
		NameIn: harness.FrontmatterName, Render: renderAgent, BuiltIn: isBuiltIn,
	}
}

// isBuiltIn lists what `opencode agent list` prints. With build and plan both made subagents, OpenCode does not start.
func isBuiltIn(name string) bool {
	return slices.Contains([]string{"build", "plan", "general", "explore", "compaction", "summary", "title"}, name)
}

// renderAgent denies the tools that a subagent does not list. To allow the rest would override the user's own limits.
func renderAgent(s *harness.Setup, agent content.Agent) ([]byte, error) {
	header := agentHeader{Name: agent.Name, Description: agent.Description, Mode: "subagent", Permission: map[string]string{}}
	var lost []string
	if len(agent.Tools) > 0 && !slices.Contains(agent.Tools, "*") {
		tools, mcp, missing := toolbox().Translate(agent.Tools)
		for _, tool := range strings.Fields("bash read grep glob webfetch websearch skill todowrite question task") {
			if !slices.Contains(tools, tool) {
				header.Permission[tool] = "deny"
			}
		}
		if !slices.Contains(tools, "apply_patch") {
			header.Permission["edit"] = "deny" // which covers every way to write
		}
		for _, server := range s.ServerNames() {
			ofServer := func(tool string) bool { return strings.HasPrefix(tool+"__", harness.MCPPrefix+server+"__") }
			if !s.Playbook.Private("mcp", server) && !slices.ContainsFunc(mcp, ofServer) {
				header.Permission[server+"_*"] = "deny"
			}
		}
		for _, name := range missing {
			lost = append(lost, "tool "+name)
		}
	}
	return s.MarkdownAgent(agent, header, lost)
}
