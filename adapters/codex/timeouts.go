package codex

import (
	"encoding/json"
	"slices"
	"time"

	"playbook/adapters/internal/target"
	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/harness"
	"playbook/internal/receipt"
)

// table is one of the user's servers or providers, by its keys.
type table map[string]json.RawMessage

func (t table) isServer() bool { return t["command"] != nil || t["url"] != nil }

// installTimeouts gives a timeout to each of the user's MCP servers and custom providers that has none.
// The repo's servers get theirs when they are rendered.
func installTimeouts(s *harness.Setup) error {
	var ours []string
	if s.Wants(claim.MCP) {
		ours = s.ServerNames()
	}
	document, err := usersConfig(s, ours)
	if err != nil {
		return err
	}
	timeouts := s.Playbook.Timeouts
	startup := target.RoundUp(time.Duration(timeouts.MCPStartup), time.Second)
	servers := tablesAt(document, serversKey)
	for _, name := range content.Names(servers) {
		if !slices.Contains(ours, name) && servers[name].isServer() && servers[name]["startup_timeout_ms"] == nil {
			addTimeout(s, "mcp_startup", edit.Key{serversKey, name, "startup_timeout_sec"}, startup)
		}
	}
	idle := time.Duration(timeouts.StreamIdle).Milliseconds()
	providers := tablesAt(document, "model_providers")
	for _, name := range content.Names(providers) {
		if providers[name]["name"] != nil || providers[name]["base_url"] != nil {
			addTimeout(s, "stream_idle", edit.Key{"model_providers", name, "stream_idle_timeout_ms"}, idle)
		}
	}
	if s.Playbook.Sets("timeouts", "shell") && timeouts.Shell > 0 {
		s.Skip("timeouts.shell", "Codex has no such setting")
	}
	return nil
}

// addTimeout claims a key of config.toml for a setting of [timeouts], unless that is switched off.
func addTimeout(s *harness.Setup, setting string, key edit.Key, value int64) {
	if value <= 0 {
		return
	}
	c := configFile.At(s.Location).Value(claim.Timeouts, key, value)
	c.Label = "timeout " + c.Label
	c.Fallback = true
	c.RemoveEmptyTable = true
	s.AddSetting(c, "timeouts", setting)
}

// usersConfig is config.toml without the servers that this run takes out, and with those that it gives back.
func usersConfig(s *harness.Setup, staying []string) (edit.Document, error) {
	config := configFile.At(s.Location)
	isLeaving := func(r receipt.Record) bool {
		isServer := r.Path == config.Path && r.Part == claim.MCP && len(r.Key) == 2
		return isServer && !slices.Contains(staying, r.Key[1])
	}
	if !slices.ContainsFunc(s.AllRecords, isLeaving) {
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
