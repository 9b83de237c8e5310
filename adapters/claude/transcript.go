package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"time"

	"playbook/adapters/internal/hookwire"
	"playbook/adapters/internal/logtail"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

func transcriptDirs(m machine.Machine) []string {
	return []string{filepath.Join(userDir(m), "projects")}
}

func newTranscriptReader() harness.TranscriptReader { return stepReader{} }

type stepReader struct{}

type stepRecord struct {
	Type      string    `json:"type"`
	Time      time.Time `json:"timestamp"`
	Cwd       string    `json:"cwd"`
	Sidechain bool      `json:"isSidechain"`
	Meta      bool      `json:"isMeta"`
	Denial    string    `json:"toolDenialKind"`
	Origin    struct {
		Kind string `json:"kind"`
	} `json:"origin"`
	Message struct {
		ID      string      `json:"id"`
		Content []stepBlock `json:"content"` // empty for a prompt, which is a string
		Usage   struct {
			Input      int64 `json:"input_tokens"`
			Output     int64 `json:"output_tokens"`
			CacheRead  int64 `json:"cache_read_input_tokens"`
			CacheWrite int64 `json:"cache_creation_input_tokens"`
		} `json:"usage"`
	} `json:"message"`
}

type stepBlock struct {
	Type      string          `json:"type"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
	IsError   bool            `json:"is_error"`
}

// ReadLine implements harness.TranscriptReader.
func (stepReader) ReadLine(line []byte, emit func(harness.Step)) error {
	if bytes.HasPrefix(line, []byte(`{"type":"api-request`)) || !logtail.HoldsAny(line, `"assistant"`, `"user"`) {
		return nil
	}
	var record stepRecord
	if err := hookwire.Unmarshal(line, &record); err != nil {
		return err
	}
	emitHere := func(step harness.Step) {
		step.Time = record.Time
		step.Dir = record.Cwd
		step.Subagent = record.Sidechain
		emit(step)
	}
	switch record.Type {
	case "assistant":
		tokens := harness.Tokens(record.Message.Usage)
		emitHere(harness.Step{Kind: harness.Answered, ID: record.Message.ID, Tokens: tokens})
		for _, block := range record.Message.Content {
			if block.Type == "tool_use" {
				emitHere(block.call())
			}
		}
	case "user":
		prompt := !record.Meta && record.Origin.Kind != "task-notification"
		for _, block := range record.Message.Content {
			if block.Type == "tool_result" {
				prompt = false
				emitHere(harness.Step{
					Kind: harness.Returned, ID: block.ToolUseID, Failed: block.IsError, Denied: record.Denial != "",
				})
			}
		}
		if prompt {
			emitHere(harness.Step{Kind: harness.Prompted})
		}
	}
	return nil
}

func (b stepBlock) call() harness.Step {
	var in struct {
		Command     string `json:"command"`
		FilePath    string `json:"file_path"`
		Pattern     string `json:"pattern"`
		URL         string `json:"url"`
		Skill       string `json:"skill"`
		Description string `json:"description"`
	}
	_ = json.Unmarshal(b.Input, &in) // a tool with another shape goes without a label
	step := harness.Step{Kind: harness.Called, ID: b.ID, Tool: b.Name, Input: in.Command}
	if !isShellTool(b.Name) { // whose description changes from one run of a command to the next
		step.Input = string(b.Input)
	}
	step.Label = cmp.Or(in.Command, in.FilePath, in.Pattern, in.URL, in.Skill, in.Description)
	return step
}

func isShellTool(name string) bool { return name == "Bash" || name == "PowerShell" }
