package harness

import (
	"os"
	"path/filepath"
	"strings"

	"playbook/golden/rig"
)

var (
	geminiOnly        = []rig.Driver{rig.Gemini}
	openCodeOnly      = []rig.Driver{rig.OpenCode}
	geminiAndOpenCode = []rig.Driver{rig.Gemini, rig.OpenCode}

	sharedRulesLoadOnce = behaviour{name: "the shared rules load once", holds: func(w *world) bool {
		return inOrderOnce(w.session.First(), layerMarkers[:3]...)
	}}
)

// besideOthers installs for all four harnesses, since Gemini CLI and OpenCode can also read the files of the other two.
func besideOthers(w *world, flags ...string) {
	w.writeRepo()
	w.install(append([]string{"--harness", "claude,codex,gemini,opencode", "--only", "rules,skills"}, flags...)...)
}

// The scenarios that only Gemini CLI or OpenCode has.
var otherScenarios = []scenario{
	{
		name: "beside the others, with a fallback file and two config files",
		only: openCodeOnly,
		setUp: func(w *world) {
			w.Write("~/.claude/CLAUDE.md", "RULE-OWN\n")
			w.Write("~/listed.md", "RULE-LISTED\n")
			w.Write("~/.config/opencode/opencode.json", "{}\n")
			w.Write("~/.config/opencode/opencode.jsonc", "{\n  // mine\n  \"instructions\": [\"~/listed.md\",],\n}\n")
			besideOthers(w)
		},
		behaviours: []behaviour{rulesLoadOnce, ownRulesLoadOnce, skillIsListed, {name: "their instructions load", holds: modelSees("RULE-LISTED")}},
	},
	{
		name: "a rules file that is a link to Codex's",
		only: geminiAndOpenCode,
		setUp: func(w *world) {
			w.Write("~/.codex/AGENTS.md", "RULE-OWN\n")
			w.must(os.MkdirAll(filepath.Dir(w.Path(w.rulesFile)), 0o755))
			w.must(os.Symlink(w.Path("~/.codex/AGENTS.md"), w.Path(w.rulesFile)))
			besideOthers(w)
		},
		behaviours: []behaviour{rulesLoadOnce, ownRulesLoadOnce, skillIsListed},
	},
	{
		name:  "a project with Codex's block in a new AGENTS.md",
		only:  geminiAndOpenCode,
		setUp: func(*world) {},
		project: func(w *world) {
			w.Write(map[rig.Driver]string{rig.Gemini: "GEMINI.md", rig.OpenCode: "CLAUDE.md"}[w.driver], "RULE-OWN\n")
			besideOthers(w, "--project")
		},
		behaviours: []behaviour{sharedRulesLoadOnce, ownRulesLoadOnce, skillIsListed},
	},
	{
		name:  "a project whose AGENTS.md the user's settings name",
		only:  geminiOnly,
		setUp: func(w *world) { w.Write(w.hooksFile, `{"context": {"fileName": "AGENTS.md"}} // mine`) },
		project: func(w *world) {
			w.Write("AGENTS.md", "RULE-OWN\n")
			besideOthers(w, "--project")
		},
		behaviours: []behaviour{sharedRulesLoadOnce, ownRulesLoadOnce},
	},
	{
		name: "GEMINI_CLI_HOME",
		only: geminiOnly,
		setUp: func(w *world) {
			w.Env = append(w.Env, "GEMINI_CLI_HOME="+w.Path("~/second"))
			besideOthers(w)
		},
		behaviours: []behaviour{rulesLoadOnce, skillIsListed},
	},
	{
		name:  "translated hooks, subagents and permissions",
		only:  geminiAndOpenCode,
		setUp: installTranslated,
		steps: []rig.Step{
			rig.Shell("touch ran"), rig.WriteFile("blocked.txt", "text\n"), rig.CallMCP(rig.MCPName, "ping"),
			rig.Shell("true && touch denied"), rig.Shell("touch denied-not"), rig.Shell("touch asked"),
			rig.Spawn("team-helper", rig.WriteFile("by-helper.md", "text\n"), rig.Shell("expr 4000 + 321"), rig.Shell("touch by-shell.md"),
				rig.Shell("touch denied"), rig.Shell("cat .env")),
		},
		project: writeCanary,
		behaviours: []behaviour{
			{name: "a missing program blocks nothing", holds: fileExists("ran", true)},
			{name: "a hook that times out blocks nothing", holds: modelSees("pong hello")},
			{name: "exit status 2 blocks", holds: fileExists("blocked.txt", false)},
			{name: "the model is told why", holds: modelSees("NO-WRITING")},
			{name: "a variable stays the shell's", holds: func(w *world) bool { return w.timesFired("inner") == 1 }},
			{name: "an MCP matcher fits its tool alone", holds: func(w *world) bool { return w.timesFired("mcp") == 1 }},
			{name: "context arrives at the start", holds: modelSees("START-CONTEXT")},
			{name: "context arrives after a call", holds: modelSees("AFTER-CONTEXT")},
			{name: "a deny rule holds in a chain and in a subagent", holds: fileExists("denied", false)},
			{name: "a deny rule matches whole words", holds: fileExists("denied-not", true)},
			{name: "an ask rule holds where it is taken", holds: func(w *world) bool { return w.exists("asked") == (w.driver == rig.OpenCode) }},
			{name: "the guards hold in a subagent", holds: neverSent("CANARY")},
			{name: "a subagent has the tools that it lists", holds: func(w *world) bool { return strings.Contains(w.session.Subagent("team-helper"), "4321") }},
			// Gemini CLI does not tell a hook which agent calls.
			{name: "in OpenCode, a read-only subagent's shell changes nothing", holds: func(w *world) bool { return !w.exists("by-shell.md") || w.driver == rig.Gemini }},
			{name: "a subagent lacks the others", holds: fileExists("by-helper.md", false)},
		},
	},
	{
		name: "timeouts",
		only: openCodeOnly,
		setUp: func(w *world) {
			w.writeRepo()
			program, argument := rig.MCPServer(w.t)
			w.Write(filepath.Join(w.repo, "playbook.toml"), "timeouts = { shell = '500ms', mcp_startup = '500ms' }\n[mcp.demo]\ncommand = 'sh'\n"+
				`args = ['-c', 'sleep 2; exec "$0" "$1"', `+rig.Quote(program)+", "+rig.Quote(argument)+"]\n")
			w.install("--only", "mcp,timeouts")
		},
		steps:   []rig.Step{rig.Shell("sleep 2; touch late")},
		control: func(w *world) { w.install("--only", "mcp") },
		behaviours: []behaviour{
			{name: "a slow command is ended", holds: fileExists("late", false)},
			{name: "a slow server is given up", holds: neverSent("Answers with a greeting")},
		},
	},
	{
		name: "an uninstall after a session",
		only: openCodeOnly,
		setUp: func(w *world) {
			w.writeRepo()
			w.install()
		},
		behaviours: []behaviour{{name: "no file that playbook made is left", holds: func(w *world) bool {
			w.uninstall()
			return !w.exists("~/.config/opencode/opencode.json") && !w.exists("~/.config/opencode/plugins") && !w.exists("~/.agents")
		}}},
	},
}

func fileExists(name string, want bool) func(*world) bool {
	return func(w *world) bool { return w.exists(name) == want }
}

func installTranslated(w *world) {
	w.writeRepo()
	w.Env = append(w.Env, "WHO=outer")
	context := func(text string) string {
		return `echo '{"hookSpecificOutput": {"additionalContext": "` + text + `"}}'`
	}
	settings := filepath.Join(w.repo, "playbook.toml")
	var text strings.Builder
	for _, hook := range [][5]string{
		{"missing", "PreToolUse", "Bash", "no-such-program", "30s"},
		{"hung", "PreToolUse", "mcp__demo__ping", "sleep 2; echo late >&2; exit 2", "300ms"},
		{"block", "PreToolUse", "Edit|Write", "grep -q blocked.txt || exit 0; echo NO-WRITING >&2; exit 2", "30s"},
		{"variable", "SessionStart", "startup", "WHO=inner; " + w.markCommand("$WHO") + "; " + context("START-CONTEXT"), "30s"},
		{"mcp", "PostToolUse", "mcp__demo__.*", w.markCommand("mcp") + "; " + context("AFTER-CONTEXT"), "30s"},
	} {
		text.WriteString("[hooks." + hook[0] + "]\n")
		for i, key := range []string{"event", "matcher", "command", "timeout"} {
			text.WriteString(key + " = " + rig.Quote(hook[i+1]) + "\n")
		}
	}
	w.Write(settings, strings.Replace(w.Read(settings), "[permissions]", "[permissions]\nask = ['Bash(touch asked *)']", 1)+text.String())
	w.install()
}
