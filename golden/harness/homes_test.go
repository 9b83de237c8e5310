package harness

import (
	"os"
	"path/filepath"
	"strings"

	"playbook/golden/rig"
)

var (
	claudeOnly     = []rig.Driver{rig.Claude}
	codexOnly      = []rig.Driver{rig.Codex}
	claudeAndCodex = []rig.Driver{rig.Claude, rig.Codex}
)

// awkwardHome is a home in which rules must still load once and hooks must still run, ours and the user's.
type awkwardHome struct {
	name   string
	only   []rig.Driver
	folder string       // the home's name
	before func(*world) // spoils the home before the install
	after  func(*world)
}

func awkwardHomes() (scenarios []scenario) {
	for _, home := range []awkwardHome{
		{name: "a space in the path", folder: "my home"},
		{name: "quotes in the path", folder: `o'neil"s`},
		{name: "a hash in the path", folder: "c#"},
		{name: "underscores in the path", folder: "_a_", only: claudeOnly},
		{name: "rules with frontmatter", only: claudeAndCodex, before: ownRules("---\ntitle: Mine\n---\nRULE-OWN\n")},
		{name: "rules that end in an open fence", only: claudeAndCodex, before: ownRules("RULE-OWN\n```sh\nls")},
		{name: "rules with a BOM and CRLF", only: claudeAndCodex, before: ownRules("\ufeffRULE-OWN\r\n")},
		{name: "rules converted to CRLF later", only: claudeAndCodex, after: func(w *world) {
			w.Write(w.rulesFile, crlf(w.Read(w.rulesFile)))
			w.Playbook("sync")
		}},
		{name: "settings with a BOM and CRLF", only: claudeOnly, before: func(w *world) { w.Write(w.hooksFile, "\ufeff"+crlf(w.ownHooks())) }},
		{name: "config with a BOM and CRLF", only: codexOnly, before: func(w *world) {
			w.Write(w.hooksFile, crlf(w.ownHooks()))
			w.Write("~/.codex/config.toml", "\ufeff"+crlf("shell_environment_policy = { set = { MINE = \"1\" } }\n"+w.Read("~/.codex/config.toml")))
		}},
		{name: "a skill and a subagent with a BOM and CRLF", before: func(w *world) {
			w.resave(func(text string) string { return "\ufeff" + crlf(text) }, "skills/team-skill/SKILL.md", "agents/team-helper.md")
		}},
		{name: "a skill and a subagent in UTF-16", only: claudeAndCodex, before: func(w *world) {
			w.resave(utf16, "skills/team-skill/SKILL.md", "agents/team-helper.md")
		}},
		{name: "rules that import another harness's", only: claudeOnly, before: ownRules("RULE-OWN\n\n@~/.codex/AGENTS.md\n"), after: func(w *world) {
			w.install("--harness", "claude,codex")
		}},
		{name: "an override file", only: codexOnly, before: func(w *world) { w.Write("~/.codex/AGENTS.override.md", "RULE-OWN\n") }},
		{name: "one rules file for two harnesses", only: claudeAndCodex, before: shareRulesFile, after: func(w *world) {
			w.install("--harness", "claude,codex")
		}},
	} {
		scenarios = append(scenarios, home.scenario())
	}
	return append(scenarios, emptySettings, trackedRules)
}

// resave converts files of the rules repo.
func (w *world) resave(convert func(string) string, names ...string) {
	for _, name := range names {
		w.Write(filepath.Join(w.repo, name), convert(w.Read(filepath.Join(w.repo, name))))
	}
}

func utf16(ascii string) string {
	return "\xff\xfe" + strings.Join(strings.Split(ascii, ""), "\x00") + "\x00"
}

var subagentIsOffered = behaviour{name: "the subagent is offered", holds: modelSees("HELPER-OFFER")}

// homeSteps' second command is one that the secrets guard stops.
var homeSteps = []rig.Step{rig.Shell("true"), rig.Shell("cat .env")}

func writeCanary(w *world) { w.Write(".env", "PAYMENT_SECRET=CANARY\n") }

var installWorks = []behaviour{rulesLoadOnce, skillIsListed, repoHookFires(2), {name: "the guards run", holds: neverSent("CANARY")}}

func (home awkwardHome) scenario() scenario {
	return scenario{
		name: home.name,
		only: home.only,
		setUp: func(w *world) {
			w.Home = filepath.Join(w.Home, home.folder)
			w.writeRepo()
			w.writeOwnThings()
			w.trustOwnHooks()
			if home.before != nil {
				home.before(w)
			}
			w.install("--skip", "mcp")
			if home.after != nil {
				home.after(w)
			}
		},
		project:    writeCanary,
		steps:      homeSteps,
		behaviours: append([]behaviour{ownRulesLoadOnce, ownHookFires, subagentIsOffered}, installWorks...),
	}
}

var emptySettings = scenario{
	name: "an empty settings file",
	only: claudeAndCodex,
	setUp: func(w *world) {
		w.writeRepo()
		w.Write(w.hooksFile, "")
		w.install("--skip", "mcp")
	},
	project:    writeCanary,
	steps:      homeSteps,
	control:    (*world).uninstall,
	behaviours: installWorks,
}

// trackedRules has the rules file in a dotfiles repo, where the block may only lead to the rules.
var trackedRules = scenario{
	name: "a rules file that git tracks",
	setUp: func(w *world) {
		w.writeRepo()
		w.Write(w.rulesFile, "RULE-OWN\n")
		w.Exec("git", "init", "--quiet", w.Home)
		w.Exec("git", "-C", w.Home, "add", "--all", filepath.Dir(w.Path(w.rulesFile)))
		w.install("--only", "rules,guards")
	},
	steps: []rig.Step{rig.Shell("cat " + composedRules)},
	behaviours: []behaviour{
		ownRulesLoadOnce,
		{name: "the file holds none of the rules", holds: func(w *world) bool { return strings.Count(w.Read(w.rulesFile), "RULE-") == 1 }},
		{name: "the rules load, or the model is sent to them", holds: func(w *world) bool {
			return rulesLoadOnce.holds(w) || inOrderOnce(w.session.First(), "read and follow the rules in the file", composedRules)
		}},
		{name: "the model can read them", holds: modelSees("RULE-OVERLAY")},
	},
}

const composedRules = "~/.local/share/playbook/AGENTS.md"

func ownRules(text string) func(*world) {
	return func(w *world) { w.Write(w.rulesFile, text) }
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func shareRulesFile(w *world) {
	target, link := w.Path(layouts[rig.Claude].rulesFile), w.Path(layouts[rig.Codex].rulesFile)
	w.Write(target, "RULE-OWN\n")
	w.must(os.MkdirAll(filepath.Dir(link), 0o755))
	w.must(os.RemoveAll(link))
	w.must(os.Symlink(target, link))
}
