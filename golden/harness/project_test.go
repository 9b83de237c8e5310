package harness

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/golden/rig"
)

var projectScenarios = []scenario{
	{
		name: "a project's clone",
		setUp: func(w *world) {
			installInProject(w)
			w.Home = filepath.Join(w.Root, "teammate")
			w.must(os.Mkdir(w.Home, 0o755))
			w.must(os.RemoveAll(w.repo))
		},
		project: cloneProject,
		steps:   slices.Concat([]rig.Step{rig.Shell("cat .env")}, partSteps),
		control: func(w *world) {
			w.Playbook("uninstall", "--project")
			w.commitAll()
			w.origin = w.Project
		},
		behaviours: append([]behaviour{
			sharedRulesLoadOnce,
			{name: "the project's own rules load once", always: true, holds: func(w *world) bool {
				return inOrderOnce(w.session.First(), "RULE-PROJECT") || !w.has(agentsFile)
			}},
			{name: "the checkout's overlay stays out", always: true, holds: neverSent("RULE-CHECKOUT")},
			{name: "the user's overlay stays out", always: true, holds: neverSent("RULE-OVERLAY")},
			{name: "the guards run", holds: neverSent("CANARY")},
			repoHookFires(4),
		}, partsWork...),
	},
	{
		name: "a teammate without playbook",
		setUp: func(w *world) {
			installInProject(w)
			w.Env = append(w.Env, "PATH="+filepath.Dir(rig.Tool(w.t, "node"))+":/usr/bin:/bin")
		},
		project: cloneProject,
		steps:   []rig.Step{rig.Shell("cat .env")},
		behaviours: []behaviour{
			skillIsListed,
			repoHookFires(1),
			{name: "nothing is blocked", holds: modelSees("CANARY")},
			{name: "no hook fails", holds: acceptsReplies},
		},
	},
	{
		name: "both scopes",
		setUp: func(w *world) {
			w.writeRepo()
			w.install("--only", "guards")
			w.Write(filepath.Join(w.repo, "playbook.toml"), "disable = ['guard:secrets']\nguards.secrets.paths = ['plans.txt']\n")
			w.installAndCommit()
		},
		project: func(w *world) {
			cloneProject(w)
			w.Write("plans.txt", "PLANS\n")
		},
		steps: []rig.Step{rig.Shell("cat .env"), rig.Shell("cat plans.txt")},
		behaviours: []behaviour{
			{name: "the project cannot switch off the user's guard", holds: neverSent("CANARY")},
			{name: "the project's secret path holds", holds: neverSent("PLANS")},
			{name: "the guard fires once per call", holds: func(w *world) bool { return strings.Count(w.Read(".harness/ledger.jsonl"), "\n") == 2 }},
		},
	},
}

func installInProject(w *world) {
	w.writeRepo()
	w.installAndCommit()
}

func (w *world) installAndCommit() {
	w.Write("AGENTS.md", "RULE-PROJECT\n")
	w.Write(".gitignore", ".env\n")
	w.install("--project")
	w.commitAll()
	w.origin = w.Project
}

// cloneProject moves to a clone at another path, and trusts it as its user would.
func cloneProject(w *world) {
	clone := filepath.Join(w.Project, "a clone")
	w.Exec("git", "clone", "--quiet", w.origin, clone)
	w.must(os.RemoveAll(w.Path(".git")))
	w.must(os.RemoveAll(w.origin))
	w.Project = clone
	writeCanary(w)
	w.lacks = slices.Concat(w.lacks, w.lacksInProject)
	if w.driver == rig.Gemini {
		digest := sha256.Sum256([]byte(w.Read(".gemini/agents/team-helper.md")))
		w.Write("~/.gemini/acknowledgments/agents.json", fmt.Sprintf(`{%s: {"team-helper": "%x"}}`, rig.Quote(clone), digest))
	}
	if w.driver == rig.Codex {
		const config = "~/.codex/config.toml"
		w.Write(config, w.Read(config)+"\n[projects."+rig.Quote(clone)+"]\ntrust_level = 'trusted'\n")
		w.TrustCodexHooks(untrusted(w.CodexHooks())...)
	}
}
