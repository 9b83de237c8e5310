package hookwire

import "playbook/hooks"

// Canary is doctor's payload for one event.
func Canary(event, dir string) []byte { return CanaryFor("Bash", event, dir) }

// CanaryFor is Canary for a harness whose shell tool has another name.
func CanaryFor(tool, event, dir string) []byte {
	type input struct {
		Command string `json:"command"`
	}
	return Encode(struct {
		Header
		Input input `json:"tool_input"`
	}{Header{EventName: event, SessionID: hooks.CanarySession, Cwd: dir, ToolName: tool}, input{hooks.CanaryCommand}})
}
