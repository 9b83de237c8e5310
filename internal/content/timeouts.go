package content

import "playbook/hooks"

// DropDefaultTimeouts leaves only the timeouts that a layer sets.
func (p *Playbook) DropDefaultTimeouts() {
	timeouts := map[string]*hooks.Duration{
		"stream_idle": &p.Timeouts.StreamIdle, "mcp_startup": &p.Timeouts.MCPStartup, "shell": &p.Timeouts.Shell,
	}
	for name, timeout := range timeouts {
		if !p.Sets("timeouts", name) {
			*timeout = 0
		}
	}
}
