package harness

import "playbook/internal/claim"

// offered reports whether the rules repo has something of a part for this harness.
func (s *Setup) offered(part claim.Part) bool {
	p := s.Playbook
	switch part {
	case claim.Skills:
		return len(p.Skills) > 0
	case claim.Agents:
		return len(p.Agents) > 0
	case claim.Hooks:
		return len(s.HookNames()) > 0
	case claim.MCP:
		return len(s.ServerNames()) > 0
	case claim.Env, claim.Timeouts, claim.Permissions:
		return p.Sets(string(part))
	}
	return true
}
