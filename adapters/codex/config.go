package codex

import (
	"encoding/json"
	"slices"
	"time"

	"playbook/hooks"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/harness"
	"playbook/internal/receipt"
)

const serversKey = "mcp_servers"

func configFile(at harness.Location) claim.Document {
	return claim.Document{Path: inFolder(at, "config.toml"), Format: edit.TOML}
}

func installEnv(s *harness.Setup) error {
	s.Variables(configFile(s.Location), "shell_environment_policy", "set")
	return nil
}

type server struct {
	Command     string            `json:"command,omitempty"`
	Args        []string          `json:"args,omitempty"`
	Passed      []string          `json:"env_vars,omitempty"`
	URL         string            `json:"url,omitempty"`
	BearerToken string            `json:"bearer_token_env_var,omitempty"`
	Startup     int64             `json:"startup_timeout_sec,omitempty"`
	Env         map[string]string `json:"env,omitempty"`
}

func wholeSeconds(length hooks.Duration) int64 {
	return int64((time.Duration(length) + time.Second - 1) / time.Second)
}

func installServers(s *harness.Setup) error {
	config := configFile(s.Location)
	s.Servers(config, serversKey, func(from content.Server) any {
		to := server{Command: from.Command, Args: from.Args, URL: from.URL, BearerToken: from.BearerToken}
		to.Passed, to.Env = from.Variables()
		if s.Wants(claim.Timeouts) && (!s.Playbook.Private("timeouts", "mcp_startup") || !s.Exposed(config.Path)) {
			to.Startup = wholeSeconds(s.Playbook.Timeouts.MCPStartup)
		}
		return to
	})
	s.ServersMayOmit(map[string]any{"enabled": true, "startup_timeout_sec": wholeSeconds(s.Playbook.Timeouts.MCPStartup)})
	return nil
}

// table is one of the user's servers or providers, by its keys.
type table map[string]json.RawMessage

// installTimeouts gives a timeout to each of the user's MCP servers and custom providers that has none.
func installTimeouts(s *harness.Setup) error {
	config, timeouts := configFile(s.Location), s.Playbook.Timeouts
	var ours []string
	if s.Wants(claim.MCP) {
		ours = s.ServerNames()
	}
	document, err := usersConfig(s, ours)
	if err != nil {
		return err
	}
	add := func(setting string, value int64, key ...string) {
		c := config.Value(claim.Timeouts, key, value)
		c.Label, c.Private, c.Quiet, c.Needy = "timeout "+c.Label, s.Playbook.Private("timeouts", setting), true, true
		if value > 0 {
			s.Add(c)
		}
	}
	servers := tablesAt(document, serversKey)
	for _, name := range content.Names(servers) {
		if keys := servers[name]; !slices.Contains(ours, name) && (keys["command"] != nil || keys["url"] != nil) && keys["startup_timeout_ms"] == nil {
			add("mcp_startup", wholeSeconds(timeouts.MCPStartup), serversKey, name, "startup_timeout_sec")
		}
	}
	providers := tablesAt(document, "model_providers")
	for _, name := range content.Names(providers) {
		if keys := providers[name]; keys["name"] != nil || keys["base_url"] != nil {
			add("stream_idle", time.Duration(timeouts.StreamIdle).Milliseconds(), "model_providers", name, "stream_idle_timeout_ms")
		}
	}
	if s.Playbook.Sets("timeouts", "shell") && timeouts.Shell > 0 {
		s.Skip("timeouts.shell", "Codex has no such setting")
	}
	return nil
}

// usersConfig is config.toml without the servers that this run takes out, and with those that it gives back.
func usersConfig(s *harness.Setup, staying []string) (edit.Document, error) {
	config := configFile(s.Location)
	if !slices.ContainsFunc(s.EverRecorded, func(r receipt.Record) bool {
		return r.Path == config.Path && r.Part == claim.MCP && len(r.Key) == 2 && !slices.Contains(staying, r.Key[1])
	}) {
		return config.Read()
	}
	text, err := s.Preview(nil, config.Path)
	if err != nil {
		return nil, err
	}
	return edit.Parse(config.Format, text)
}

// tablesAt passes over values of another type, which are no server or provider.
func tablesAt(document edit.Document, key string) (tables map[string]table) {
	value, _ := document.Get(edit.Key{key})
	_ = json.Unmarshal(value, &tables)
	return tables
}
