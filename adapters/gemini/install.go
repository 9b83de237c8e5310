package gemini

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/harness"
)

func places(at harness.Location) []claim.Place {
	return []claim.Place{
		{Kind: claim.Block, Path: at.Path(".", rulesName)},
		{Kind: claim.Entry, Path: skillsDir(at)},
		{Kind: claim.Entry, Path: agentFolder(at).Dir},
		{Kind: claim.Entry, Path: filepath.Dir(policyFile(at))},
		hookFile(at).Place(),
	}
}

func inFolder(at harness.Location, names ...string) string { return at.Path(".gemini", names...) }

func skillsDir(at harness.Location) string {
	if at.Shared() {
		return at.SharedSkillsDir()
	}
	return filepath.Join(filepath.Dir(at.Dir), ".agents", "skills")
}

func settingsFile(at harness.Location) claim.Document {
	return claim.Document{Path: inFolder(at, "settings.json"), Format: edit.JSONC}
}

// agentHeader has no other keys, since an unknown one drops the subagent.
type agentHeader struct {
	Name        string    `yaml:"name"`
	Description string    `yaml:"description"`
	Tools       *[]string `yaml:"tools,omitempty"`
}

func agentFolder(at harness.Location) harness.AgentFolder {
	return harness.AgentFolder{
		Dir: inFolder(at, "agents"), Extension: ".md",
		NameIn: harness.FrontmatterName, Render: renderAgent, BuiltIn: isBuiltIn,
	}
}

func isBuiltIn(name string) bool {
	return slices.Contains([]string{"codebase_investigator", "cli_help", "generalist", "browser_agent"}, slug(name))
}

func installAgents(s *harness.Setup) error {
	if s.Shared() {
		s.Note(harness.Note{Kind: harness.Next, After: []claim.Part{claim.Agents},
			Text: "Start Gemini CLI in the project, and accept its subagents when it asks."})
	}
	return agentFolder(s.Location).Install(s)
}

func renderAgent(s *harness.Setup, agent content.Agent) ([]byte, error) {
	header := agentHeader{Name: slug(agent.Name), Description: agent.Description}
	if header.Name != agent.Name {
		s.Note(harness.Note{Kind: harness.Info, Text: "subagent " + agent.Name + " is called " + header.Name + ", since Gemini CLI takes no other characters"})
	}
	var lost []string
	if len(agent.Tools) > 0 && !slices.Contains(agent.Tools, "*") {
		tools, mcp, missing := toolbox().Translate(agent.Tools)
		if i := slices.Index(tools, spawnTool); i >= 0 {
			tools, missing = slices.Delete(tools, i, i+1), append(missing, "Agent")
		}
		for _, name := range mcp {
			if strings.Count(name, "__") == 1 {
				name += "__*" // all of a server's tools
			}
			tools = append(tools, mcpName(name))
		}
		for _, name := range missing {
			lost = append(lost, "tool "+name)
		}
		header.Tools = &tools
	}
	return s.MarkdownAgent(agent, header, lost)
}

func slug(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '_' {
			return r
		}
		return '-'
	}, strings.ToLower(name))
}

// mcpName respells mcp__SERVER__TOOL, also inside a regular expression.
func mcpName(name string) string { return strings.ReplaceAll(name, "__", "_") }

type server struct {
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	Type    string            `json:"type,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

func installServers(s *harness.Setup) error {
	for _, name := range s.ServerNames() {
		from := s.Playbook.MCP[name]
		if _, fixed := from.Variables(); strings.Contains(fmt.Sprint(from.Command, from.Args, from.URL, fixed), "$") {
			s.Note(harness.Note{Kind: harness.Info, Text: "MCP server " + name + ": Gemini CLI reads a $ in its settings as the start of a variable"})
		}
	}
	s.Servers(settingsFile(s.Location), "mcpServers", func(from content.Server) any {
		if from.URL == "" {
			return server{Command: from.Command, Args: from.Args, Env: from.Env}
		}
		remote := server{Type: "http", URL: from.URL}
		if from.BearerToken != "" {
			remote.Headers = map[string]string{"Authorization": "Bearer ${" + from.BearerToken + "}"}
		}
		return remote
	})
	s.ServersMayOmit(map[string]any{"type": "stdio"})
	return nil
}
