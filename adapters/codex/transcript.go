package codex

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"playbook/internal/harness"
	"playbook/internal/hookwire"
	"playbook/internal/machine"
)

// TranscriptDirs implements harness.Historian.
func (a Adapter) TranscriptDirs(m machine.Machine) []string {
	return []string{filepath.Join(a.Dir(m), "sessions"), filepath.Join(a.Dir(m), "archived_sessions")}
}

// NewTranscriptReader implements harness.Historian.
func (Adapter) NewTranscriptReader() harness.TranscriptReader { return &stepReader{} }

// stepReader remembers what only a rollout's first line says.
type stepReader struct {
	sessionID string
	dir       string
	subagent  bool
}

type stepRecord struct {
	Type    string    `json:"type"`
	Time    time.Time `json:"timestamp"`
	Payload struct {
		Type      string   `json:"type"`
		ID        string   `json:"id"`
		SessionID string   `json:"session_id"`
		Parent    string   `json:"parent_thread_id"`
		Cwd       string   `json:"cwd"`
		StartedMS int64    `json:"started_at_ms"`
		Item      stepItem `json:"item"`
		Info      struct {
			Total stepUsage `json:"total_token_usage"`
			Last  stepUsage `json:"last_token_usage"`
		} `json:"info"`
	} `json:"payload"`
}

type stepUsage struct {
	Input  int64 `json:"input_tokens"` // the cached ones too
	Cached int64 `json:"cached_input_tokens"`
	Output int64 `json:"output_tokens"`
}

type stepItem struct {
	Type      string                     `json:"type"`
	ID        string                     `json:"id"`
	Status    string                     `json:"status"`
	ExitCode  int                        `json:"exit_code"`
	Command   []string                   `json:"command"`
	Changes   map[string]json.RawMessage `json:"changes"`
	Server    string                     `json:"server"`
	Tool      string                     `json:"tool"`
	Arguments json.RawMessage            `json:"arguments"`
	Query     string                     `json:"query"`
	Kind      string                     `json:"kind"`
}

// ReadLine implements harness.TranscriptReader. It reads completed items, since in code mode the calls themselves are JavaScript.
func (r *stepReader) ReadLine(line []byte, emit func(harness.Step)) error {
	holds := func(word string) bool { return bytes.Contains(line, []byte(word)) }
	if !holds(`"item_completed"`) && !holds(`"total_token_usage"`) && !holds(`"task_started"`) && !holds(`"session_meta"`) {
		return nil
	}
	var record stepRecord
	if err := hookwire.Unmarshal(line, &record); err != nil {
		return err
	}
	emitAt := func(at time.Time, step harness.Step) {
		step.Time, step.Dir, step.Subagent = at, r.dir, r.subagent
		emit(step)
	}
	switch p := &record.Payload; {
	case record.Type == "session_meta" && r.sessionID == "": // a fork repeats its parent's below its own
		r.sessionID, r.dir, r.subagent = cmp.Or(p.SessionID, p.ID), p.Cwd, p.Parent != ""
	case p.Type == "task_started":
		emitAt(record.Time, harness.Step{Kind: harness.Prompted})
	case p.Type == "token_count":
		// Replies have no id here, but the running total moves only with a new one.
		last := p.Info.Last
		tokens := harness.Tokens{Input: last.Input - last.Cached, CacheRead: last.Cached, Output: last.Output}
		emitAt(record.Time, harness.Step{Kind: harness.Answered, ID: fmt.Sprint(r.sessionID, p.Info.Total), Tokens: tokens})
	case p.Type == "item_completed" && p.Item.Type == "AgentMessage":
		emitAt(record.Time, harness.Step{Kind: harness.Answered})
	case p.Type == "item_completed":
		call := p.Item.call()
		if call.Tool == "" {
			break
		}
		started := record.Time
		if p.StartedMS > 0 {
			started = time.UnixMilli(p.StartedMS)
		}
		emitAt(started, call)
		emitAt(record.Time, harness.Step{
			Kind: harness.Returned, ID: call.ID, Failed: p.Item.Status == "failed" || p.Item.ExitCode != 0, Denied: p.Item.Status == "declined",
		})
	}
	return nil
}

// call has no Tool for an item that is not a tool call.
func (item *stepItem) call() harness.Step {
	step := harness.Step{Kind: harness.Called, ID: item.ID}
	switch item.Type {
	case "CommandExecution":
		words := item.Command
		if len(words) == 3 && (words[1] == "-lc" || words[1] == "-c") {
			words = words[2:]
		}
		step.Tool, step.Label = "Bash", strings.Join(words, " ")
		step.Input = step.Label
	case "FileChange":
		paths := slices.Sorted(maps.Keys(item.Changes))
		step.Tool, step.Label = "apply_patch", strings.Join(paths, " ")
		for _, path := range paths {
			step.Input += path + string(item.Changes[path])
		}
	case "McpToolCall":
		step.Tool, step.Input = "mcp__"+item.Server+"__"+item.Tool, string(item.Arguments)
	case "WebSearch":
		step.Tool, step.Input, step.Label = "web_search", item.Query, item.Query
	case "SubAgentActivity":
		if item.Kind == "started" {
			step.Tool, step.Input = "spawn_agent", item.ID
		}
	}
	return step
}
