package rig

import (
	"encoding/json"
	"fmt"
	"strings"
)

// CodexHook is a hook as Codex itself lists it.
type CodexHook struct {
	Key         string
	Command     string
	Enabled     bool
	CurrentHash string
	TrustStatus string // trusted, untrusted or modified
}

// CodexHooks asks Codex's app-server for the hooks that apply in the project. A warning about them fails the test.
func (s *Sandbox) CodexHooks() []CodexHook {
	s.t.Helper()
	var list struct {
		Data []struct {
			Hooks    []CodexHook
			Warnings []string
		}
	}
	s.check(json.Unmarshal(s.callCodex("hooks/list", `{"cwds":[`+Quote(s.Project)+`]}`), &list))
	if len(list.Data) != 1 {
		s.t.Fatalf("hooks/list: %+v", list.Data)
	}
	if warnings := list.Data[0].Warnings; len(warnings) > 0 {
		s.t.Fatalf("hooks/list warns: %q", warnings)
	}
	return list.Data[0].Hooks
}

// TrustCodexHooks trusts the hooks through Codex, as a user does in its review dialog.
func (s *Sandbox) TrustCodexHooks(hooks ...CodexHook) {
	s.t.Helper()
	var states []string
	for _, hook := range hooks {
		states = append(states, fmt.Sprintf(`%s:{"trusted_hash":%s}`, Quote(hook.Key), Quote(hook.CurrentHash)))
	}
	s.callCodex("config/batchWrite", `{"edits":[{"keyPath":"hooks.state","mergeStrategy":"upsert","value":{`+strings.Join(states, ",")+`}}]}`)
}

func (s *Sandbox) callCodex(method, params string) json.RawMessage {
	s.t.Helper()
	server := s.Harness(Codex, "app-server")
	requests, err := server.StdinPipe()
	s.check(err)
	replies, err := server.StdoutPipe()
	s.check(err)
	s.check(server.Start())
	defer func() {
		s.check(requests.Close())
		s.check(server.Wait())
	}()
	fmt.Fprintf(requests, `{"id":0,"method":"initialize","params":{"clientInfo":{"name":"rig","version":"0"}}}
{"method":"initialized"}
{"id":1,"method":%q,"params":%s}
`, method, params)
	for decoder := json.NewDecoder(replies); ; {
		var reply struct {
			ID            int
			Result, Error json.RawMessage
		}
		s.check(decoder.Decode(&reply))
		if reply.Error != nil {
			s.t.Fatalf("%s: %s", method, reply.Error)
		}
		if reply.ID == 1 {
			return reply.Result
		}
	}
}
