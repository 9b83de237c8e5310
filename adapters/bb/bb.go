// Package bb is the adapter for bb.
package bb

import (
	"playbook/adapters/internal/target"
	"playbook/internal/claim"
	"playbook/internal/fault"
	"playbook/internal/harness"
	"playbook/internal/machine"
)

const variable = "BB_DATA_DIR"

var (
	rulesFile = target.Path{User: "AGENTS.md", Project: ".bb/AGENTS.md"}
	skillsDir = target.Path{User: "skills", Project: ".bb/skills"} // playbook leaves it alone
)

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
			claim.Rules:       target.Rules{Files: []target.Path{rulesFile}, Install: installRules}.Target(),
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

func installRules(s *harness.Setup) error {
	var settings Settings
	if err := s.Playbook.Table("bb", &settings); err != nil {
		return err
	}
	switch settings.Rules {
	case "", "full":
		target.InlineRules(s, rulesFile.At(s.Location))
	case "pointer":
		target.PointToRules(s, rulesFile.At(s.Location))
	default:
		failure := fault.New("bb.rules cannot be %q", settings.Rules).Try(`Write "full" or "pointer".`)
		return s.Playbook.Blame(failure, "bb", "rules")
	}
	return nil
}
