package claude

import (
	"playbook/adapters/internal/hookwire"
	"playbook/hooks"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

func decode(payload []byte, m machine.Machine) (hooks.Event, harness.Reply, error) {
	var p hookwire.ClaudePayload
	if err := hookwire.Decode(payload, &p); err != nil {
		return hooks.Event{}, nil, err
	}
	event := p.Describe(payload, m)
	if event.Moment == 0 {
		return event, nil, nil
	}
	event.CanAsk = m.Getenv("BB_THREAD_ID") == "" // bb approves an ask unseen
	event.Session = &session{
		machine: m, transcript: p.Transcript, cwd: event.Dir, eventName: p.EventName,
		unfinished: p.ToolName == "Monitor" || p.Response.BackgroundID != "" || p.Response.Interrupted,
	}
	return event, p.Reply, nil
}
