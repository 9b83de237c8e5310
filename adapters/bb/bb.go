// Package bb is the adapter for bb.
package bb

import (
	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

const variable = "BB_DATA_DIR"

// Adapter implements harness.Adapter.
type Adapter struct{}

// Settings is the [bb] table.
type Settings struct {
	Rules string `json:"rules,omitempty" enum:"full,pointer" doc:"What bb's AGENTS.md gets: the full text, or one line that points to the rules. Default: full."`
}

// Identity implements harness.Adapter.
func (Adapter) Identity() harness.Identity {
	return harness.Identity{Name: "bb", Title: "bb", Program: "bb", Variable: variable, Default: true}
}

// Dir implements harness.Adapter.
func (Adapter) Dir(m machine.Machine) string { return m.Dir(variable, "~/.bb") }

// Offer implements harness.Adapter. bb's threads run the other harnesses, which load everything but its rules file.
func (Adapter) Offer() harness.Offer {
	parts := map[claim.Part]harness.Installer{claim.Rules: installRules}
	for _, part := range []claim.Part{claim.Skills, claim.Agents, claim.Hooks, claim.Guards, claim.Env, claim.Timeouts, claim.MCP, claim.Permissions} {
		parts[part] = harness.Inherited
	}
	return harness.Offer{Parts: parts, Table: Settings{}}
}

// Places implements harness.Adapter.
func (Adapter) Places(at harness.Location) []claim.Place {
	return []claim.Place{{Kind: claim.Block, Path: rulesFile(at)}}
}

func rulesFile(at harness.Location) string { return at.Path(".bb", "AGENTS.md") }

func installRules(s *harness.Setup) error {
	var settings Settings
	if err := s.Playbook.Table("bb", &settings); err != nil {
		return err
	}
	switch settings.Rules {
	case "", "full":
		s.InlineRules(rulesFile(s.Location))
	case "pointer":
		s.PointToRules(rulesFile(s.Location))
	default:
		return s.Playbook.Blame(fault.New("bb.rules cannot be %q", settings.Rules).Try(`Write "full" or "pointer".`), "bb", "rules")
	}
	return nil
}
