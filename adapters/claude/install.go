package claude

import (
	"path/filepath"
	"strconv"
	"time"

	"playbook/hooks"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/harness"
)

const events = `PreToolUse PostToolUse PostToolUseFailure PostToolBatch Notification UserPromptSubmit UserPromptExpansion
SessionStart SessionEnd Stop StopFailure Interrupt SubagentStart SubagentStop PreCompact PostCompact PreModelSwitch
PostModelSwitch PermissionRequest PermissionDenied Setup TeammateIdle TaskCreated TaskCompleted Elicitation
ElicitationResult ConfigChange WorktreeCreate WorktreeRemove InstructionsLoaded CwdChanged FileChanged DirectoryAdded
MessageDisplay PreSkillShellCommand`

func places(at harness.Location) []claim.Place {
	places := []claim.Place{
		{Kind: claim.Entry, Path: skillsDir(at)},
		{Kind: claim.Entry, Path: agentFolder(at).Dir},
		{Kind: claim.Value, Path: serverFile(at).Path, Format: edit.JSON},
		hookFile(at).Place(),
	}
	for _, path := range rulesFiles(at) {
		places = append(places, claim.Place{Kind: claim.Block, Path: path})
	}
	return places
}

func inFolder(at harness.Location, name string) string { return at.Path(".claude", name) }

func skillsDir(at harness.Location) string { return inFolder(at, "skills") }

func agentFolder(at harness.Location) harness.AgentFolder {
	return harness.AgentFolder{Dir: inFolder(at, "agents"), Extension: ".md", NameIn: harness.FrontmatterName}
}

func settingsFile(at harness.Location) claim.Document {
	return claim.Document{Path: inFolder(at, "settings.json"), Format: edit.JSON}
}

func hookFile(at harness.Location) harness.HookFile {
	return harness.HookFile{
		Document: settingsFile(at),
		Commands: harness.Commands{Location: at, Harness: "claude", ProjectTop: "$" + projectVariable},
		Unit:     time.Second,
		Hint:     "Claude Code ignores the whole file if it cannot read it.",
	}
}

func serverFile(at harness.Location) claim.Document {
	path := filepath.Join(at.Machine.Home, ".claude.json")
	if at.Shared() {
		path = filepath.Join(at.Top, ".mcp.json")
	} else if at.Explicit {
		path = filepath.Join(at.Dir, ".claude.json")
	}
	return claim.Document{Path: path, Format: edit.JSON}
}

func installEnv(s *harness.Setup) error {
	s.Variables(settingsFile(s.Location), "env")
	return nil
}

func installTimeouts(s *harness.Setup) error {
	p := s.Playbook
	for _, timeout := range []struct {
		key, variable string
		length        hooks.Duration
	}{
		{"stream_idle", "CLAUDE_STREAM_IDLE_TIMEOUT_MS", p.Timeouts.StreamIdle},
		{"mcp_startup", "MCP_TIMEOUT", p.Timeouts.MCPStartup},
		{"shell", "BASH_DEFAULT_TIMEOUT_MS", p.Timeouts.Shell},
	} {
		as := func(value string) claim.Claim {
			c := settingsFile(s.Location).Value(claim.Timeouts, edit.Key{"env", timeout.variable}, value)
			c.Label, c.Private = "timeout "+timeout.variable, p.Private("timeouts", timeout.key)
			return c
		}
		_, inEnv := p.Env[timeout.variable]
		switch {
		case timeout.length == 0, inEnv && s.Wants(claim.Env), p.Disables("env", timeout.variable):
		case s.UserExports(timeout.variable, as):
			s.Skip("timeout "+timeout.variable, "your shell exports it")
		default:
			s.Add(as(strconv.FormatInt(time.Duration(timeout.length).Milliseconds(), 10)))
		}
	}
	return nil
}

type server struct {
	Type    string            `json:"type"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

func installServers(s *harness.Setup) error {
	s.Servers(serverFile(s.Location), "mcpServers", func(from content.Server) any {
		if from.URL == "" {
			return server{Type: "stdio", Command: from.Command, Args: from.Args, Env: from.Env}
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

func installPermissions(s *harness.Setup) error {
	for _, permission := range s.Playbook.PermissionRules() {
		label, key := permission.Decision+" "+permission.Rule, edit.Key{"permissions", permission.Decision}
		c := settingsFile(s.Location).Element(claim.Permissions, label, key, claim.Shape{}, permission.Rule)
		c.Private = permission.Private
		s.Add(c)
	}
	return nil
}
