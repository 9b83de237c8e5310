package claude

import (
	"slices"
	"strconv"
	"time"

	"playbook/hooks"
	"playbook/internal/claim"
	"playbook/internal/harness"
)

const shellTimeoutVariable = "BASH_DEFAULT_TIMEOUT_MS"

// installTimeouts sets the variable of each timeout, unless the user has a say in that variable.
func installTimeouts(s *harness.Setup) error {
	p := s.Playbook
	for _, timeout := range []struct {
		key, variable string
		length        hooks.Duration
	}{
		{"stream_idle", "CLAUDE_STREAM_IDLE_TIMEOUT_MS", p.Timeouts.StreamIdle},
		{"mcp_startup", "MCP_TIMEOUT", p.Timeouts.MCPStartup},
		{"shell", shellTimeoutVariable, p.Timeouts.Shell},
	} {
		_, inEnv := p.Env[timeout.variable]
		setByEnv := inEnv && s.Wants(claim.Env)
		if timeout.length == 0 || setByEnv || p.Disables("env", timeout.variable) {
			continue
		}
		label := "timeout " + timeout.variable
		if userExports(s, timeout.variable) {
			s.Skip(label, "your shell exports it")
			continue
		}
		milliseconds := strconv.FormatInt(time.Duration(timeout.length).Milliseconds(), 10)
		c := variables.Claim(s.Location, claim.Timeouts, timeout.variable, milliseconds)
		c.Label = label
		s.AddSetting(c, "timeouts", timeout.key)
	}
	return nil
}

// userExports reports whether the user's shell sets a variable, or was ever seen to.
func userExports(s *harness.Setup, variable string) bool {
	if s.Shared() {
		return false // A project must come out the same in every shell.
	}
	if slices.Contains(s.Exported, variable) {
		return true
	}
	value := s.Machine.Getenv(variable)
	seen := variables.Claim(s.Location, claim.Timeouts, variable, value)
	record, _ := s.Record(seen.Slot)
	// Run by an agent, playbook sees the value that it installed itself.
	if value == "" || record.Knows(seen.Fingerprint()) {
		return false
	}
	s.Exported = append(s.Exported, variable)
	return true
}
