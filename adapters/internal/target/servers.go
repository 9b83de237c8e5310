package target

import (
	"strings"
	"time"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/harness"
)

// Servers is a harness that takes MCP servers as a table in its settings.
type Servers struct {
	File Settings
	Key  string // of the table
	// Render gives a server the harness's form. startup is how long it may take to start, or zero to leave that open.
	Render func(server content.Server, startup time.Duration) any
	// Omissible gives the fields, with their values, that make no difference between a server of playbook's and the
	// user's own. The harness's own command for adding a server writes some of them and not others.
	Omissible func(startup time.Duration) any
	// Notes, if set, tells the user of the harness's quirks before any server is claimed.
	Notes func(*harness.Setup)
}

// Target implements Row.
func (t Servers) Target() harness.Target {
	return harness.Target{Install: t.install, Places: t.File.Places}
}

func (t Servers) install(s *harness.Setup) error {
	if t.Notes != nil {
		t.Notes(s)
	}
	wanted := time.Duration(s.Playbook.Timeouts.MCPStartup)
	for _, name := range s.ServerNames() {
		server := s.Playbook.MCP[name]
		file := t.File.For(s, t.Key, name)
		var startup time.Duration
		if s.Wants(claim.Timeouts) && s.MayHold(file.Path, "timeouts", "mcp_startup") {
			startup = wanted
		}
		c := file.Value(claim.MCP, edit.Key{t.Key, name}, t.Render(withRepoPath(s.Scope, server), startup))
		c.Item = name
		c.Label = "MCP server " + name
		c.Command = server.Runs()
		c.OptionalFields = edit.Encode(t.Omissible(wanted))
		s.AddSetting(c, "mcp", name)
	}
	return nil
}

// withRepoPath puts the path of the rules repo in place of each mark.
func withRepoPath(scope harness.Scope, server content.Server) content.Server {
	repo := scope.Repo()
	if scope.Shared() {
		repo = scope.Show(repo)
	}
	words := server.Words()
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, content.RepoMark, repo)
	}
	server.Command = words[0]
	server.Args = words[1:]
	return server
}

// claudeServer is a server as Claude Code's settings hold it.
type claudeServer struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

// ClaudeServer is a Servers.Render for Claude Code's form. localType is the type of a local server, or "" for none.
func ClaudeServer(localType string) func(content.Server, time.Duration) any {
	return func(from content.Server, _ time.Duration) any {
		if from.URL == "" {
			return claudeServer{Type: localType, Command: from.Command, Args: from.Args, Env: from.Env}
		}
		remote := claudeServer{Type: "http", URL: from.URL}
		if from.BearerToken != "" {
			remote.Headers = map[string]string{"Authorization": "Bearer ${" + from.BearerToken + "}"}
		}
		return remote
	}
}

// LocalType is the Servers.Omissible of Claude Code's form, where a server without a type is a local one.
func LocalType(time.Duration) any { return claudeServer{Type: "stdio"} }
