package hooks

import "time"

// PolicyVersion is the format of the compiled policy.
const PolicyVersion = 1

// Policy is what install compiles for the guards. Every zero value means the default.
type Policy struct {
	Version  int            `json:"version"`
	Disabled []string       `json:"disabled,omitempty"`
	Guards   Settings       `json:"guards,omitzero"`
	Ledger   LedgerSettings `json:"ledger,omitzero"`
	// ReadOnlyAgents names the installed subagents that declare no editing tool.
	ReadOnlyAgents []string `json:"read_only_agents,omitempty"`
	// DeniedCommands holds the patterns of the [permissions] deny rules on commands, such as "deploy prod *".
	DeniedCommands []string `json:"denied_commands,omitempty"`
	// Overlays is the folder of the user's private layers, which the agent's own environment may not lead to.
	Overlays string `json:"overlays,omitempty"`
	// Guarded holds the folder of each harness whose user-level settings call the guards.
	Guarded map[string]string `json:"guarded,omitempty"`
	// AlsoProtected holds a project's protected branches, which add to the user's list or to the default one.
	AlsoProtected []string `json:"-"`
}

// Settings is the [guards] table of playbook.toml.
type Settings struct {
	SafetySettings
	FeedbackSettings
}

// SettingOr returns a setting, or its default when it is not above zero.
func SettingOr[S, T ~int | ~int64](setting S, fallback T) T {
	if setting <= 0 {
		return fallback
	}
	return T(setting)
}

// LedgerSettings is the [ledger] table.
type LedgerSettings struct {
	Enabled *bool `json:"enabled,omitempty" doc:"Record stops and warnings in .harness/ledger.jsonl. Default: true."`
}

// On reports whether stops and warnings are recorded.
func (s LedgerSettings) On() bool { return s.Enabled == nil || *s.Enabled }

// Duration is a length of time written like "90s" or "5m".
type Duration time.Duration

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	*d = Duration(parsed)
	return err
}
