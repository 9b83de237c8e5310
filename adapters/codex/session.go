package codex

import (
	"bytes"
	"encoding/json"

	"playbook/adapters/internal/logtail"
)

// session implements hooks.Session.
type session struct {
	transcript string // the child's inside a subagent; empty under --ephemeral
	toolUseID  string
}

// Succeeded implements hooks.Session. The payload carries no exit status, but the rollout has it by now.
func (s *session) Succeeded() (succeeded, known bool) {
	for line := range logtail.Lines(s.transcript) {
		var record struct {
			Payload struct {
				Item struct {
					ID       string `json:"id"`
					ExitCode *int   `json:"exit_code"`
				} `json:"item"`
			} `json:"payload"`
		}
		if !bytes.Contains(line, []byte(s.toolUseID)) || json.Unmarshal(line, &record) != nil {
			continue
		}
		if item := record.Payload.Item; item.ID == s.toolUseID && item.ExitCode != nil {
			return *item.ExitCode == 0, true
		}
	}
	return false, false
}

// HasHistory implements hooks.Session.
func (s *session) HasHistory() bool {
	return logtail.Contains(s.transcript, `"assistant"`, `"token_count"`, `"forked_from_id":"`)
}

// Showed implements hooks.Session. Codex reads files only through commands.
func (*session) Showed(string) bool { return false }

// StopListsAgents implements hooks.Session.
func (*session) StopListsAgents() bool { return false }

// SkillBytes implements hooks.Session. Codex's agent files cannot inject skills.
func (*session) SkillBytes(string) int { return 0 }

// EnforcesReadOnly implements hooks.Session. Codex accepts a read-only sandbox in an agent file and ignores it.
func (*session) EnforcesReadOnly() bool { return false }
