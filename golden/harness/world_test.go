package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"playbook/golden/rig"
)

// world is a sandbox with one harness and a rules repo.
type world struct {
	*rig.Sandbox
	layout
	t       *testing.T
	driver  rig.Driver
	repo    string
	origin  string      // the project that a scenario clones
	session rig.Session // the latest
}

func newWorld(t *testing.T, driver rig.Driver) *world {
	rig.RequireIsolation(t)
	rig.Tool(t, driver.Name())
	w := &world{Sandbox: rig.NewSandbox(t), layout: layouts[driver], t: t, driver: driver}
	w.repo = filepath.Join(w.Root, "team rules")
	w.Env = append(w.Env, "MCP_TOKEN=from-the-shell")
	return w
}

func (w *world) has(f feature) bool { return !slices.Contains(w.lacks, f) }

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) run(steps ...rig.Step) {
	w.t.Helper()
	w.Write(w.hookLog(), "")
	w.session = w.Run(w.driver, steps...)
}

// hookLog is where the test's hooks write their names during a session.
func (w *world) hookLog() string { return filepath.Join(w.Root, "hooks.log") }

func (w *world) markCommand(name string) string {
	return fmt.Sprintf("echo %s >> '%s'", name, w.hookLog())
}

func (w *world) timesFired(name string) int { return strings.Count(w.Read(w.hookLog()), name+"\n") }

// The markers of the rules' layers, weakest first.
var layerMarkers = []string{"RULE-SHARED", "RULE-IMPORTED", "RULE-PROFILE", "RULE-CHECKOUT", "RULE-OVERLAY"}

// writeRepo makes a rules repo that has one of everything, and the user's overlay.
func (w *world) writeRepo() {
	program, argument := rig.MCPServer(w.t)
	for name, text := range map[string]string{
		".gitignore":                 "*.local.md\n",
		"AGENTS.md":                  "RULE-SHARED\n\n@style.md\n",
		"style.md":                   "RULE-IMPORTED\n",
		"profiles/work.md":           "RULE-PROFILE\n",
		"profiles/work.local.md":     "RULE-CHECKOUT\n",
		"profiles/personal.md":       "RULE-PERSONAL\n",
		"skills/team-skill/SKILL.md": "---\nname: team-skill\ndescription: Does the team's chores\n---\nDo them.\n",
		"agents/team-helper.md":      "---\nname: team-helper\ndescription: HELPER-OFFER\ntools: Read, Grep, Bash\ncolor: blue\n---\nHELPER-BODY\n",
		"hooks/mark.sh":              "#!/bin/sh\n" + w.markCommand("repo") + "\n",
		"playbook.toml": fmt.Sprintf(`[env]
TEAM = "platform & 'co'"

[permissions]
deny = ["Bash(touch denied *)"]

[mcp.%s]
command = %s
args = [%s]
env = { MCP_GREETING = "hello", MCP_TOKEN = "${MCP_TOKEN}" }

[hooks.mark]
event = "PreToolUse"
matcher = "Bash"
command = "{repo}/hooks/mark.sh"
`, rig.MCPName, rig.Quote(program), rig.Quote(argument)),
	} {
		w.Write(filepath.Join(w.repo, name), text)
	}
	w.Write("~/.config/playbook/local.md", "RULE-OVERLAY\n")
}

// writeOwnThings gives the user rules and a hook of their own.
func (w *world) writeOwnThings() {
	w.Write(w.rulesFile, "RULE-OWN\n")
	w.Write(w.hooksFile, w.ownHooks())
}

func (w *world) ownHooks() string {
	if w.driver == rig.OpenCode {
		return "import fs from 'node:fs'\nexport const Own = async () => ({'tool.execute.before': async () => fs.appendFileSync(" +
			rig.Quote(w.hookLog()) + ", 'own\\n')})\n"
	}
	return fmt.Sprintf("{\n\t\"hooks\": {\n\t\t%q: [%s]\n\t}\n}\n", w.hookEvent, w.hookGroup("own"))
}

func (w *world) hookGroup(name string) string {
	return `{"hooks": [{"type": "command", "command": ` + rig.Quote(w.markCommand(name)) + `}]}`
}

// trustOwnHooks does in Codex what its user did when they added their hooks.
func (w *world) trustOwnHooks() {
	if w.driver == rig.Codex {
		w.TrustCodexHooks(slices.DeleteFunc(w.CodexHooks(), func(hook rig.CodexHook) bool { return !isOwn(hook) })...)
	}
}

func isOwn(hook rig.CodexHook) bool { return strings.HasPrefix(hook.Command, "echo own") }

// install installs the profile "work" for this harness. Later flags win.
func (w *world) install(flags ...string) {
	w.t.Helper()
	args := []string{"install", "work", "--harness", w.driver.Name()}
	if !slices.Contains(flags, "--from") {
		args = append(args, "--from", w.repo)
	}
	if w.driver == rig.Codex && !slices.Contains(flags, "--project") {
		args = append(args, "--trust-codex-hooks")
	}
	w.Playbook(append(args, flags...)...)
}

func (w *world) commitAll() {
	w.Exec("git", "add", "--all")
	w.Exec("git", "commit", "--quiet", "--message=Save")
}

func (w *world) exists(name string) bool {
	_, err := os.Lstat(w.Path(name))
	return err == nil
}

func (w *world) uninstall() { w.Playbook("uninstall") }

func (w *world) deleteBinary() { w.must(os.Remove(w.Path("~/.local/share/playbook/bin/playbook"))) }
