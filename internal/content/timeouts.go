package content

import (
	"cmp"
	"time"

	"playbook/hooks"
)

// Timeouts is [timeouts]. After loading, zero means disabled.
type Timeouts struct {
	StreamIdle hooks.Duration `json:"stream_idle,omitempty" doc:"How long a model's stream may stay silent. Default: 5m."`
	MCPStartup hooks.Duration `json:"mcp_startup,omitempty" doc:"How long an MCP server may take to start. Default: 2m."`
	Shell      hooks.Duration `json:"shell,omitempty" doc:"How long a shell command runs in the foreground. Default: 2m."`
}

// A timeout is one field of Timeouts.
type timeout struct {
	name     string
	length   *hooks.Duration
	standard time.Duration
}

func (t *Timeouts) fields() []timeout {
	return []timeout{
		{"stream_idle", &t.StreamIdle, 5 * time.Minute},
		{"mcp_startup", &t.MCPStartup, 2 * time.Minute},
		{"shell", &t.Shell, 2 * time.Minute},
	}
}

func (p *Playbook) setDefaultTimeouts() {
	for _, t := range p.Timeouts.fields() {
		*t.length = cmp.Or(*t.length, hooks.Duration(t.standard))
	}
}

// DropDefaultTimeouts leaves only the timeouts that a layer sets.
func (p *Playbook) DropDefaultTimeouts() {
	for _, name := range timeoutNames() {
		if !p.Sets("timeouts", name) {
			removeTimeout(p, name)
		}
	}
}

func timeoutNames() (names []string) {
	for _, t := range new(Timeouts).fields() {
		names = append(names, t.name)
	}
	return names
}

func timeoutItems(p *Playbook) (items []Item) {
	for _, t := range p.Timeouts.fields() {
		if *t.length != 0 {
			items = append(items, Item{Name: t.name})
		}
	}
	return items
}

func removeTimeout(p *Playbook, name string) {
	for _, t := range p.Timeouts.fields() {
		if t.name == name {
			*t.length = 0
		}
	}
}
