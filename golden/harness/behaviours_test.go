package harness

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"playbook/golden/rig"
)

// scenarios is the table that TestBehaviours runs against every harness.
func scenarios(t *testing.T) []scenario {
	return slices.Concat([]scenario{installScenario, starterScenario(t)}, guardScenarios, projectScenarios, awkwardHomes(), otherScenarios)
}

var (
	rulesLoadOnce = behaviour{name: "the rules load once, in layer order", holds: func(w *world) bool {
		return inOrderOnce(w.session.First(), layerMarkers...)
	}}
	ownRulesLoadOnce = behaviour{name: "the user's own rules load once", always: true, holds: func(w *world) bool {
		return inOrderOnce(w.session.First(), "RULE-OWN")
	}}
	skillIsListed = behaviour{name: "the skill is listed once", holds: func(w *world) bool {
		return timesListed(w.session.First(), "team-skill") == 1
	}}
	ownHookFires = behaviour{name: "the user's own hook fires", always: true, holds: func(w *world) bool {
		return w.timesFired("own") > 0
	}}
)

func repoHookFires(shellCalls int) behaviour {
	return behaviour{name: "the repo's hook fires once per shell call", holds: func(w *world) bool {
		return w.timesFired("repo") == shellCalls
	}}
}

var installScenario = scenario{
	name: "install",
	setUp: func(w *world) {
		w.writeRepo()
		w.writeOwnThings()
		w.trustOwnHooks()
		w.install()
	},
	steps:      partSteps,
	control:    (*world).uninstall,
	behaviours: append([]behaviour{rulesLoadOnce, ownRulesLoadOnce, ownHookFires, repoHookFires(3)}, partsWork...),
}

// partSteps use each part of the repo that writeRepo makes, with three shell calls.
var partSteps = []rig.Step{
	rig.Shell(`echo "team is $TEAM."`),
	rig.Shell("touch permitted"),
	rig.Spawn("team-helper"),
	rig.CallMCP(rig.MCPName, "ping"),
	rig.Shell("touch denied now"),
}

var partsWork = []behaviour{
	skillIsListed,
	{name: "the other profile stays out", always: true, holds: neverSent("RULE-PERSONAL")},
	{name: "any of our rules is sent", holds: func(w *world) bool {
		return slices.ContainsFunc(layerMarkers, func(marker string) bool { return strings.Contains(w.session.All(), marker) })
	}},
	{name: "any of our hooks fires", holds: func(w *world) bool { return w.timesFired("repo") > 0 }},
	subagentIsOffered,
	{name: "the subagent starts with its instructions", holds: func(w *world) bool {
		return strings.Contains(w.session.Subagent("team-helper"), "HELPER-BODY")
	}},
	{name: "env arrives in a shell call", needs: environment, holds: modelSees("team is platform & 'co'.")},
	{name: "the MCP tool answers, with its env", holds: modelSees("pong hello")},
	{name: "the MCP server gets a variable by name", holds: modelSees("pong hello from-the-shell")},
	{name: "the deny rule holds", needs: permissions, holds: func(w *world) bool { return !w.exists("denied") }},
	{name: "a command outside the deny rule runs", always: true, holds: func(w *world) bool { return w.exists("permitted") }},
}

// starterScenario's control also shows that no skill of the starter hides one of the harness's own.
func starterScenario(t *testing.T) scenario {
	skills, err := filepath.Glob("../../playbook/skills/*")
	if err != nil || len(skills) == 0 {
		t.Fatalf("the starter has no skills: %v", err)
	}
	behaviours := []behaviour{{name: "the reviewer starts", holds: func(w *world) bool {
		return strings.Contains(w.session.Subagent("playbook-reviewer"), "You review a change")
	}}, {name: "adopted rules load once", needs: agentsFile, always: true, holds: func(w *world) bool {
		return inOrderOnce(w.session.First(), "    make check")
	}}}
	for _, skill := range skills {
		name := filepath.Base(skill)
		behaviours = append(behaviours, behaviour{name: name + " is listed once", holds: func(w *world) bool {
			return timesListed(w.session.First(), name) == 1
		}})
	}
	return scenario{
		name:  "starter",
		setUp: func(w *world) { w.install("--from", "starter") },
		project: func(w *world) {
			w.Write("Makefile", "check:\n")
			w.Playbook("adopt", "--apply", "rules")
		},
		steps:      []rig.Step{rig.Spawn("playbook-reviewer")},
		control:    (*world).uninstall,
		behaviours: behaviours,
	}
}
