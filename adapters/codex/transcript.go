package codex

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"playbook/adapters/internal/hookwire"
	"playbook/adapters/internal/logtail"
	"playbook/adapters/internal/target"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

func transcriptDirs(m machine.Machine) []string {
	return []string{filepath.Join(userDir(m), "sessions"), filepath.Join(userDir(m), "archived_sessions")}
}

func newTranscriptReader() harness.TranscriptReader { return &stepReader{} }

type stepReader struct {
	threadID string // these three come from the first line
	dir      string
	subagent bool
	itemised bool // usage is recorded by reply
}

type stepRecord struct {
	Type    string    `json:"type"`
	Time    time.Time `json:"timestamp"`
	Payload struct {
		Type       string    `json:"type"`
		ID         string    `json:"id"`
		ResponseID string    `json:"response_id"`
		Usage      stepUsage `json:"usage"`
		Parent     string    `json:"parent_thread_id"`
		Cwd        string    `json:"cwd"`
		StartedMS  int64     `json:"started_at_ms"`
		Item       stepItem  `json:"item"`
		Info       struct {
			Total stepUsage `json:"total_token_usage"`
			Last  stepUsage `json:"last_token_usage"`
		} `json:"info"`
	} `json:"payload"`
}

type stepUsage struct {
	Input      int64 `json:"input_tokens"` // the cached ones too
	CacheRead  int64 `json:"cached_input_tokens"`
	CacheWrite int64 `json:"cache_write_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

func (u stepUsage) reply(id string) harness.Step {
	uncached := max(u.Input-u.CacheRead-u.CacheWrite, 0)
	tokens := harness.Tokens{Input: uncached, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite}
	return harness.Step{Kind: harness.Answered, ID: id, Tokens: tokens}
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

// ReadLine implements harness.TranscriptReader.
// It reads completed items, since in code mode the calls themselves are JavaScript.
func (r *stepReader) ReadLine(line []byte, emit func(harness.Step)) error {
	if !logtail.HoldsAny(line, `"item_completed"`, `token_usage`, `"task_started"`, `"session_meta"`) {
		return nil
	}
	var record stepRecord
	if err := hookwire.Unmarshal(line, &record); err != nil {
		return err
	}
	emitAt := func(at time.Time, step harness.Step) {
		step.Time = at
		step.Dir = r.dir
		step.Subagent = r.subagent
		emit(step)
	}
	p := &record.Payload
	switch {
	case record.Type == "session_meta" && r.threadID == "": // a fork repeats its parent's below its own
		r.threadID = p.ID
		r.dir = p.Cwd
		r.subagent = p.Parent != ""
	case p.Type == "task_started":
		emitAt(record.Time, harness.Step{Kind: harness.Prompted})
	case record.Type == "token_usage_record":
		r.itemised = true
		emitAt(record.Time, p.Usage.reply(p.ResponseID))
	case p.Type == "token_count" && !r.itemised:
		// This event has no id and is repeated, but its running total moves only with a new reply.
		emitAt(record.Time, p.Info.Last.reply(fmt.Sprint(r.threadID, p.Info.Total)))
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
		failed := p.Item.Status == "failed" || p.Item.ExitCode != 0
		denied := p.Item.Status == "declined"
		emitAt(record.Time, harness.Step{Kind: harness.Returned, ID: call.ID, Failed: failed, Denied: denied})
	}
	return nil
}

// call has no Tool for an item that is not a tool call.
func (item *stepItem) call() harness.Step {
	called := func(tool, input, label string) harness.Step {
		return harness.Step{Kind: harness.Called, ID: item.ID, Tool: tool, Input: input, Label: label}
	}
	switch item.Type {
	case "CommandExecution":
		words := item.Command
		if len(words) == 3 && (words[1] == "-lc" || words[1] == "-c") {
			words = words[2:]
		}
		command := strings.Join(words, " ")
		return called("Bash", command, command)
	case "FileChange":
		paths := slices.Sorted(maps.Keys(item.Changes))
		changes := ""
		for _, path := range paths {
			changes += path + string(item.Changes[path])
		}
		return called("apply_patch", changes, strings.Join(paths, " "))
	case "McpToolCall":
		return called(target.MCPPrefix+item.Server+"__"+item.Tool, string(item.Arguments), "")
	case "WebSearch":
		return called("web_search", item.Query, item.Query)
	case "CollabAgentToolCall":
		return called(item.Tool, item.ID, "")
	case "SubAgentActivity":
		if item.Kind == "started" {
			return called("spawn_agent", item.ID, "")
		}
	}
	return harness.Step{}
}
