// Package bb is the adapter for bb.
package bb

import (
	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

const variable = "BB_DATA_DIR"

// Settings is the [bb] table.
type Settings struct {
	Rules string `json:"rules,omitempty" enum:"full,pointer" doc:"What bb's AGENTS.md gets: the full text, or one line that points to the rules. Default: full."`
}

// Adapter describes the harness. bb's threads run the other harnesses, which load everything but its rules file.
func Adapter() harness.Adapter {
	return harness.Adapter{
		Identity: harness.Identity{Name: "bb", Title: "bb", Program: "bb", Variable: variable, Default: true},
		Dir:      userDir,
		Parts: map[claim.Part]harness.Target{
			claim.Rules:       {Install: installRules, Places: places},
			claim.Skills:      {Inherited: true},
			claim.Agents:      {Inherited: true},
			claim.Hooks:       {Inherited: true},
			claim.Guards:      {Inherited: true},
			claim.Env:         {Inherited: true},
			claim.Timeouts:    {Inherited: true},
			claim.MCP:         {Inherited: true},
			claim.Permissions: {Inherited: true},
		},
		Table:     Settings{},
		Controls:  controls,
		Check:     check,
		CheckRepo: checkRepo,
		Timers:    openTimers,
	}
}

func userDir(m machine.Machine) string { return m.Dir(variable, "~/.bb") }

func places(at harness.Location) []claim.Place {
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
