// Package harness shows that the real harnesses load and obey what playbook installs.
package harness

import (
	"slices"
	"testing"

	"playbook/adapters"
	"playbook/golden/rig"
)

func TestMain(m *testing.M) { rig.MainIsolated(m) }

// drivers lists the harnesses that every scenario runs against.
var drivers = []rig.Driver{
	rig.Claude,
	rig.Codex,
	rig.Gemini,
	rig.OpenCode,
}

// A feature is something that not every harness can be given.
type feature string

const (
	heldStops   feature = "held stops"
	environment feature = "env"
	permissions feature = "permissions"
	agentsFile  feature = "a project's AGENTS.md"
	transcripts feature = "transcripts for audit"
)

// layout is where a user keeps their own things for a harness.
type layout struct {
	rulesFile string
	hooksFile string
	hookEvent string // before a tool call
	lacks     []feature

	lacksInProject []feature
}

var layouts = map[rig.Driver]layout{
	rig.Claude:   {rulesFile: "~/.claude/CLAUDE.md", hooksFile: "~/.claude/settings.json", hookEvent: "PreToolUse"},
	rig.Codex:    {rulesFile: "~/.codex/AGENTS.md", hooksFile: "~/.codex/hooks.json", hookEvent: "PreToolUse"},
	rig.Gemini:   {rulesFile: "~/.gemini/GEMINI.md", hooksFile: "~/.gemini/settings.json", hookEvent: "BeforeTool", lacks: []feature{environment, agentsFile, transcripts}, lacksInProject: []feature{permissions}},
	rig.OpenCode: {rulesFile: "~/.config/opencode/AGENTS.md", hooksFile: "~/.config/opencode/plugins/own.js", lacks: []feature{heldStops, transcripts}},
}

func TestEveryAdapterIsDriven(t *testing.T) {
	for _, adapter := range adapters.All() {
		name := adapter.Name
		runsHooks := adapter.Dialect != nil
		if runsHooks && !slices.ContainsFunc(drivers, func(driver rig.Driver) bool { return driver.Name() == name }) {
			t.Errorf("add %s to drivers", name)
		}
	}
}
