package hookwire

import "playbook/hooks"

// Canary is doctor's payload for one event, in a harness whose shell tool has this name.
func Canary(tool, event, dir string) []byte {
	var payload struct {
		Header
		Input struct {
			Command string `json:"command"`
		} `json:"tool_input"`
	}
	payload.Header = Header{EventName: event, SessionID: hooks.CanarySession, Cwd: dir, ToolName: tool}
	payload.Input.Command = hooks.CanaryCommand
	return Encode(payload)
}
