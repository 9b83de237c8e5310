package hooks

import (
	"slices"
	"strings"
)

// Controls is how an agent could switch the guards off, or reach secrets, through one harness's own files and flags.
type Controls struct {
	Settings  []string // the names of its settings files
	Generated []string // patterns for the last parts of the paths that playbook writes whole
	Consents  []string // playbook's flags that stand for the user's consent in this harness
	// Switches counts the places that turn hooks off in a file of this name. The text comes without its white space.
	Switches func(name, text string) int

	Programs string   // the names of its programs, with spaces between them
	OffWith  []string // variables with which they start without the user's hooks
	// TurnsOff reports whether one of its programs, given these arguments, turns hooks or guards off.
	TurnsOff func(args []string) bool
	// HoldsSecrets reports whether it keeps credentials in the file at path.
	HoldsSecrets func(call *Call, path string) bool
}

// AllControls is c.Controls, gathered once.
func (c *Call) AllControls() []Controls {
	if c.Controls == nil {
		return nil
	}
	return Once(c, c.Controls)
}

// SwitchVariables lists the variables that switch a guard, or one of its rules, off.
func SwitchVariables() []string {
	return []string{
		"PLAYBOOK_GUARDS_OFF", "CLAUDE_ALLOW_DANGEROUS", "KARPATHY_K1_DISABLED",
		"AGENT_FOREGROUND_GUARD_DISABLED", "AGENT_SKILLS_BUDGET_DISABLED", "AGENT_SKILLS_BUDGET",
	}
}

// IsSwitch reports whether a variable is one of SwitchVariables. Windows ignores the case of its name.
func IsSwitch(name string) bool { return slices.Contains(SwitchVariables(), strings.ToUpper(name)) }
