package codex

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"playbook/adapters/internal/logtail"
	"playbook/hooks"
)

const (
	threadIDLength = 36
	maxMetaBytes   = 256 << 10
)

// Subagents implements hooks.Session. A child's rollout lies among all the others, in the folder of the day on
// which it began, and only its first line names the parent.
func (s *session) Subagents(from, to time.Time) iter.Seq[hooks.Subagent] {
	return func(yield func(hooks.Subagent) bool) {
		if s.transcript == "" {
			return
		}
		own := filepath.Dir(s.transcript)
		day := func(at time.Time) string { return filepath.Join(own, "../../..", at.Format("2006/01/02")) }
		days := []string{own, day(from), day(to)}
		slices.Sort(days)
		for _, dir := range slices.Backward(slices.Compact(days)) {
			for path, info := range logtail.Written(dir, from, to) {
				inspect := func() hooks.Activity { return s.inspect(path) }
				child := hooks.Subagent{ID: threadID(path), LastProgress: info.ModTime(), Inspect: inspect}
				if path != s.transcript && !yield(child) {
					return
				}
			}
		}
	}
}

func (s *session) inspect(rollout string) hooks.Activity {
	if !isComplete(rollout) {
		if role, isChild := childRole(rollout, threadID(s.transcript)); isChild {
			return inspectRollout(rollout, role)
		}
	}
	return hooks.Activity{Over: true}
}

func threadID(rollout string) string {
	name := strings.TrimSuffix(filepath.Base(rollout), ".jsonl")
	return name[max(0, len(name)-threadIDLength):]
}

// isComplete spares most rollouts the reading of their long first line.
func isComplete(rollout string) bool {
	for last := range logtail.Lines(rollout) {
		return logtail.HoldsAny(last, `"type":"task_complete"`)
	}
	return false
}

func childRole(rollout, parent string) (role string, isChild bool) {
	file, err := os.Open(rollout)
	if err != nil {
		return "", false
	}
	defer file.Close()
	first, _ := bufio.NewReader(io.LimitReader(file, maxMetaBytes)).ReadBytes('\n') // a cut line does not decode
	var meta struct {
		Payload struct {
			Parent string `json:"parent_thread_id"`
			Role   string `json:"agent_role"`
		} `json:"payload"`
	}
	if !logtail.HoldsAny(first, parent) || json.Unmarshal(first, &meta) != nil {
		return "", false
	}
	return meta.Payload.Role, meta.Payload.Parent == parent
}

type rolloutStep struct {
	Timestamp time.Time `json:"timestamp"`
	Payload   struct {
		Type      string `json:"type"`
		CallID    string `json:"call_id"`
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"payload"`
}

func inspectRollout(path, role string) hooks.Activity {
	activity := hooks.Activity{Type: role}
	answered := map[string]bool{}
	for line := range logtail.Lines(path) {
		var step rolloutStep
		if json.Unmarshal(line, &step) != nil {
			continue
		}
		switch step.Payload.Type {
		case "task_complete", "turn_aborted":
			return hooks.Activity{Type: role, Over: true}
		case "task_started":
			return activity
		case "function_call_output", "custom_tool_call_output":
			answered[step.Payload.CallID] = true
		case "function_call", "custom_tool_call":
			timeout := step.timeout()
			if timeout > 0 && !answered[step.Payload.CallID] && !step.Timestamp.IsZero() {
				activity.Await(step.Payload.Name, step.Timestamp.Add(timeout))
			}
		}
	}
	return activity
}

// timeout is how long the call may take to answer. A script in code mode is opaque, so it has none.
func (s rolloutStep) timeout() time.Duration {
	var arguments struct {
		Timeout float64 `json:"timeout_ms"`
		Yield   float64 `json:"yield_time_ms"`
	}
	_ = json.Unmarshal([]byte(s.Payload.Arguments), &arguments) // without arguments, the default holds
	milliseconds := cmp.Or(arguments.Timeout, arguments.Yield)
	if milliseconds == 0 && s.Payload.Name == "exec_command" {
		return 10 * time.Second
	}
	return time.Duration(milliseconds) * time.Millisecond
}
