package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"playbook/adapters/internal/logtail"
	"playbook/hooks"
)

// Subagents implements hooks.Session.
func (s *session) Subagents(from, to time.Time) iter.Seq[hooks.Subagent] {
	return func(yield func(hooks.Subagent) bool) {
		if s.transcript == "" {
			return
		}
		dir := filepath.Join(strings.TrimSuffix(s.transcript, ".jsonl"), "subagents")
		for path, info := range logtail.Written(dir, from, to) {
			id, isAgent := strings.CutPrefix(strings.TrimSuffix(info.Name(), ".jsonl"), "agent-")
			inspect := func() hooks.Activity { return s.inspect(path) }
			if isAgent && !yield(hooks.Subagent{ID: id, LastProgress: info.ModTime(), Inspect: inspect}) {
				return
			}
		}
	}
}

// turnRecord is a line of a subagent's transcript.
type turnRecord struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Message   struct {
		ID         string          `json:"id"`
		StopReason string          `json:"stop_reason"`
		Content    json.RawMessage `json:"content"`
	} `json:"message"`
}

type turnBlock struct {
	Type    string `json:"type"`
	ID      string `json:"id"`
	Name    string `json:"name"`
	Text    string `json:"text"`
	Answers string `json:"tool_use_id"`
	Input   struct {
		Timeout float64 `json:"timeout"`
	} `json:"input"`
}

func (r turnRecord) blocks() (blocks []turnBlock) {
	var text string
	if json.Unmarshal(r.Message.Content, &text) == nil {
		return []turnBlock{{Type: "text", Text: text}}
	}
	_ = json.Unmarshal(r.Message.Content, &blocks) // a field of another type stays empty
	return blocks
}

func (r turnRecord) endsTheAgent() bool {
	if r.Type == "assistant" {
		return r.Message.StopReason == "end_turn" || r.Message.StopReason == "stop_sequence"
	}
	return bytes.Contains(r.Message.Content, []byte(`"[Request interrupted by user`))
}

func (s *session) inspect(transcript string) hooks.Activity {
	var meta struct {
		AgentType string `json:"agentType"`
		Finished  bool   `json:"finished"`
	}
	text, _ := os.ReadFile(strings.TrimSuffix(transcript, ".jsonl") + ".meta.json")
	_ = json.Unmarshal(text, &meta) // without it, the transcript decides
	activity := hooks.Activity{Type: meta.AgentType, Over: meta.Finished}
	if activity.Over {
		return activity
	}
	answered := map[string]bool{}
	newest := true
	lastMessage := ""
	for line := range logtail.Lines(transcript) {
		var record turnRecord
		if json.Unmarshal(line, &record) != nil || record.Type != "user" && record.Type != "assistant" {
			continue
		}
		if newest && record.endsTheAgent() {
			activity.Over = true
			break
		}
		newest = false
		// Only the last message can hold an open call. Its blocks are a line each.
		if record.Type == "assistant" {
			lastMessage = cmp.Or(lastMessage, record.Message.ID)
			if record.Message.ID != lastMessage {
				break
			}
		}
		for _, block := range record.blocks() {
			if block.Type == "tool_result" {
				answered[block.Answers] = true
			}
			timeout := s.timeout(block)
			if timeout > 0 && !answered[block.ID] && !record.Timestamp.IsZero() {
				activity.Await(block.Name, record.Timestamp.Add(timeout))
			}
		}
	}
	return activity
}

func (s *session) timeout(call turnBlock) time.Duration {
	if call.Type != "tool_use" || !isShellTool(call.Name) && call.Name != "TaskOutput" {
		return 0
	}
	configured, _ := strconv.ParseFloat(s.machine.Getenv(shellTimeoutVariable), 64)
	return time.Duration(cmp.Or(call.Input.Timeout, configured, 120_000)) * time.Millisecond
}
