package golden

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"playbook/golden/rig"
)

type lintProject struct {
	*rig.Sandbox
	t *testing.T
}

// newLintProject puts real tools in a folder on the PATH, outside the project.
func newLintProject(t *testing.T, tools ...string) lintProject {
	p := lintProject{rig.NewSandbox(t), t}
	p.Env = append(p.Env, "PATH="+p.Path("~/bin")+":"+rig.NodePath(t))
	for _, tool := range tools {
		p.link(rig.Tool(t, tool), "~/bin/"+tool)
	}
	return p
}

func (p lintProject) link(target, name string) {
	if err := os.MkdirAll(filepath.Dir(p.Path(name)), 0o755); err != nil {
		p.t.Fatal(err)
	}
	if err := os.Symlink(target, p.Path(name)); err != nil {
		p.t.Fatal(err)
	}
}

// hook sends a payload captured from Codex to the guards, and returns what they tell the agent.
func (p lintProject) hook(name string, fields ...string) string {
	p.t.Helper()
	payload, err := capturedPayload("codex", name, p.Project, append(fields, "session_id=s")...)
	if err != nil {
		p.t.Fatal(err)
	}
	hook := p.Command(rig.Binary(), "hook", "codex")
	hook.Stdin = bytes.NewReader(payload)
	output, err := hook.CombinedOutput()
	var answer struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	if err == nil && len(output) > 0 {
		err = json.Unmarshal(output, &answer)
	}
	if err != nil || len(output) > 0 && answer.HookSpecificOutput.AdditionalContext == "" {
		p.t.Fatalf("unexpected answer (%v): %s", err, output)
	}
	return answer.HookSpecificOutput.AdditionalContext
}

// patch has Codex, which gives no original text, apply a patch. The function does what the patch says.
func (p lintProject) patch(body string, apply func()) string {
	p.t.Helper()
	command := "tool_input.command=*** Begin Patch\n" + body + "*** End Patch\n"
	p.hook("pre-tool-use-apply-patch-update", command)
	apply()
	return p.hook("post-tool-use-apply-patch-update", command)
}

// shell has Codex run a command.
func (p lintProject) shell(command string) string {
	p.t.Helper()
	p.hook("pre-tool-use-bash", "tool_input.command="+command)
	p.Exec("sh", "-c", command)
	return p.hook("post-tool-use-bash", "tool_input.command="+command)
}

// write has the agent give a file a text, and requires the answer to hold each wanted text; with none, to be empty.
func (p lintProject) write(name, text string, wanted ...string) string {
	p.t.Helper()
	body := "*** Add File: " + name + "\n+" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+") + "\n"
	answer := p.patch(body, func() { p.Write(name, text) })
	p.holds(answer, wanted...)
	return answer
}

// leaves is write for a text that the guard must not change.
func (p lintProject) leaves(name, text string, wanted ...string) string {
	p.t.Helper()
	answer := p.write(name, text, wanted...)
	p.expect(name, text)
	return answer
}

func (p lintProject) holds(answer string, wanted ...string) {
	p.t.Helper()
	if len(wanted) == 0 && answer != "" {
		p.t.Errorf("unexpected answer: %s", answer)
	}
	for _, want := range wanted {
		if !strings.Contains(answer, want) {
			p.t.Errorf("the answer lacks %q: %s", want, answer)
		}
	}
}

// reportsOnly requires an answer to hold one finding for each wanted text, and no other.
func (p lintProject) reportsOnly(answer string, wanted ...string) {
	p.t.Helper()
	p.holds(answer, wanted...)
	if strings.Count(answer, "\nline ") != len(wanted) {
		p.t.Errorf("want %d findings: %s", len(wanted), answer)
	}
}

func (p lintProject) expect(name, want string) {
	p.t.Helper()
	if got := p.Read(name); got != want {
		p.t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func (p lintProject) expectFiles(dir string, want ...string) {
	p.t.Helper()
	if got := strings.Fields(p.Exec("ls", "-A", dir)); !slices.Equal(got, want) {
		p.t.Errorf("%s holds %q, want %q", dir, got, want)
	}
}

// configure installs the guards with a [guards.lint] table.
func (p lintProject) configure(table string) {
	p.Write("~/rules/AGENTS.md", "Rules.\n")
	p.Write("~/rules/playbook.toml", "[guards.lint]\n"+table)
	p.Playbook("install", "--from", p.Path("~/rules"), "--harness", "codex", "--only", "guards", "--yes")
}
