package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A quarter of the bytes are the parent's. One subagent in ten is at work, and the others finished five minutes ago.
const (
	bytesPerSubagent = 16_000_000 / 30
	runningOneIn     = 10
)

// chronicle is how one harness lays out and words its transcripts. Thread 0 is the parent.
type chronicle struct {
	path        func(thread int) string
	first, last func(thread int) object
	step        func(thread int, id string) []object
}

func threadID(thread int) string { return fmt.Sprintf("01a2d755-0df1-7b72-867f-%012d", thread) }

func claudeChronicle(now time.Time) chronicle {
	record := func(thread int, role string, message object) object {
		message["role"] = role
		return object{"type": role, "isSidechain": thread > 0, "timestamp": now, "cwd": "/src/shop", "sessionId": threadID(0), "message": message}
	}
	usage := object{"input_tokens": 10, "cache_read_input_tokens": 20_000, "output_tokens": 90}
	return chronicle{
		path: func(thread int) string {
			if thread == 0 {
				return ".claude/projects/shop/" + threadID(0) + ".jsonl"
			}
			return fmt.Sprintf(".claude/projects/shop/%s/subagents/agent-a%016d.jsonl", threadID(0), thread)
		},
		first: func(thread int) object { return record(thread, "user", object{"content": "Fix the cart."}) },
		step: func(thread int, id string) []object {
			call := object{"type": "tool_use", "id": id, "name": "Bash", "input": object{"command": "cat " + id + ".py"}}
			return []object{
				record(thread, "assistant", object{"id": "msg_" + id, "stop_reason": "tool_use", "usage": usage, "content": []object{call}}),
				record(thread, "user", object{"content": []object{{"type": "tool_result", "tool_use_id": id, "content": sourceCode(thread, 30)}}}),
			}
		},
		last: func(thread int) object {
			done := []object{{"type": "text", "text": "Done."}}
			return record(thread, "assistant", object{"id": threadID(thread), "stop_reason": "end_turn", "content": done})
		},
	}
}

func codexChronicle(now time.Time) chronicle {
	record := func(kind string, payload object) object {
		return object{"timestamp": now, "type": kind, "payload": payload}
	}
	return chronicle{
		path: func(thread int) string {
			return now.Format(".codex/sessions/2006/01/02/rollout-2006-01-02T15-04-05-") + threadID(thread) + ".jsonl"
		},
		first: func(thread int) object {
			meta := object{"id": threadID(thread), "cwd": "/src/shop", "base_instructions": prose("every task", 250)}
			if thread > 0 {
				meta["parent_thread_id"] = threadID(0)
				meta["agent_role"] = "worker"
			}
			return record("session_meta", meta)
		},
		step: func(thread int, id string) []object {
			command := "cat " + id + ".py"
			arguments := encode(object{"cmd": command})
			argv := []string{"/bin/bash", "-lc", command}
			call := object{"type": "function_call", "call_id": id, "name": "exec_command", "arguments": arguments}
			execution := object{"type": "CommandExecution", "id": id, "exit_code": 0, "command": argv}
			output := object{"type": "function_call_output", "call_id": id, "output": sourceCode(thread, 30)}
			usage := object{"input_tokens": 20_010, "cached_input_tokens": 20_000, "output_tokens": 90}
			return []object{
				record("response_item", call),
				record("event_msg", object{"type": "item_completed", "item": execution}),
				record("response_item", output),
				record("token_usage_record", object{"response_id": id, "usage": usage}),
			}
		},
		last: func(int) object { return record("event_msg", object{"type": "task_complete"}) },
	}
}

// write returns the path of each thread's transcript.
func (c chronicle) write(home string, subagents int) (paths []string) {
	for thread := range subagents + 1 {
		var text strings.Builder
		add := func(records ...object) {
			for _, record := range records {
				text.WriteString(encode(record) + "\n")
			}
		}
		size := bytesPerSubagent * 3 / 4
		if thread == 0 {
			size = bytesPerSubagent * subagents / 4
		}
		if size > 0 {
			add(c.first(thread))
		}
		for step := 0; text.Len() < size; step++ {
			add(c.step(thread, fmt.Sprintf("call_%d_%d", thread, step))...)
		}
		finished := thread%runningOneIn != 0
		if finished {
			add(c.last(thread))
		} else if size > 0 {
			add(c.step(thread, "call_now")...)
		}
		paths = append(paths, write(filepath.Join(home, c.path(thread)), text.String()))
		if finished {
			setAge(paths[thread], 5*time.Minute)
		}
	}
	return paths
}

func setAge(path string, age time.Duration) {
	check(os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
}

func (b *bench) transcripts() {
	sizes := []int{0, 30, 300}
	t := table{
		bench: b, columns: []string{"empty", "16 MB", "160 MB"}, ratios: []ratio{{1, 0}, {2, 0}},
		note: `The session has 30 subagents at 16 MB and 300 at 160 MB, a tenth of them still at work. stall-watch scans them on a session's
first calls, a batch at a time, and then at most every 30 seconds.`,
	}
	for _, name := range []string{"claude", "codex"} {
		layout := map[string]func(time.Time) chronicle{"claude": claudeChronicle, "codex": codexChronicle}[name]
		sessions := lazily(sizes, func(subagents int) session { return b.longSession(name, layout(time.Now()), subagents) })
		row := func(what string, call func(session) probe) {
			t.row(name+" "+what, func(i int) probe {
				sessions(i).forget()
				return call(sessions(i))
			})
		}
		row("before a shell call", func(s session) probe { return s.shell(s.before, ordinaryCommand) })
		row("after a shell call", func(s session) probe { return s.shell(s.after, ordinaryCommand) })
		row("call with the first scan", func(s session) probe { return s.shell(s.before, ordinaryCommand).after(s.forget) })
		row("call with a later scan", func(s session) probe {
			call := s.shell(s.before, ordinaryCommand)
			var marks []string
			for calls := 0; marks == nil && calls < slices.Max(sizes); calls++ {
				call.run()
				marks = must(filepath.Glob(filepath.Join(s.own().State(), "sessions/*/stall-scan")))
			}
			if len(marks) != 1 {
				fail("stall-watch left %d marks of its scan", len(marks))
			}
			return call.after(func() { setAge(marks[0], time.Minute) })
		})
		row("stop", func(s session) probe { return s.call(s.stop, nil) })
		// Where the payload does not list the subagents at work, their transcripts keep the stop from being held.
		row("stop after an edit", func(s session) probe { return s.heldStop().printing("") })
		t.row(name+" `audit`", func(i int) probe {
			return sessions(i).playbook("audit", "--json").printing(fmt.Sprintf(`"subagents": %d,`, sizes[i]))
		})
	}
}

func (b *bench) longSession(harness string, layout chronicle, subagents int) session {
	s := b.newWorld("transcripts").installStarter(b.projectOf(projectSizes[0])).session(harness, "long")
	paths := layout.write(s.home, subagents)
	s.transcript = paths[0]
	if subagents > 0 {
		// The guards must really be reading these files.
		setAge(paths[runningOneIn], 12*time.Minute)
		s.shell(s.before, ordinaryCommand).printing("no progress").run()
		setAge(paths[runningOneIn], 0)
	}
	s.flush()
	return s
}
