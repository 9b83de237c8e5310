// Package content shows what the real harnesses make of awkward skills and subagents.
package content

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"playbook/golden/rig"
)

func TestMain(m *testing.M) { rig.MainIsolated(m) }

func harnessCommand(t *testing.T, s *rig.Sandbox, driver rig.Driver, args ...string) string {
	t.Helper()
	output, err := s.Harness(driver, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", driver.Name(), args, err, output)
	}
	return string(output)
}

// writePluginSkill makes a skill whose hook and server each leave a file in the sandbox when they start.
func writePluginSkill(s *rig.Sandbox, dir string) {
	hook := rig.Quote("echo ran >" + filepath.Join(s.Root, "hook"))
	server := rig.Quote("echo ran >" + filepath.Join(s.Root, "server"))
	s.Write(dir+"/SKILL.md", "---\nname: both\ndescription: SKILL-LOADED\n---\nBody.\n")
	s.Write(dir+"/.claude-plugin/plugin.json", `{"name": "both"}`)
	s.Write(dir+"/hooks/hooks.json",
		`{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": `+hook+`}]}]}}`)
	s.Write(dir+"/.mcp.json", `{"mcpServers": {"both": {"command": "sh", "args": ["-c", `+server+`]}}}`)
}

func TestASkillNeverStartsAsAPlugin(t *testing.T) {
	t.Parallel()
	for _, scope := range []string{"by hand", "by hand in a project", "user", "project", "plugin"} {
		t.Run(scope, func(t *testing.T) {
			s := rig.NewSandbox(t)
			rules := filepath.Join(s.Root, "rules")
			writePluginSkill(s, rules+"/skills/both")
			s.Write("~/.claude.json", `{"projects": {`+rig.Quote(s.Project)+`: {"hasTrustDialogAccepted": true}}}`)
			switch scope {
			case "by hand":
				writePluginSkill(s, "~/.claude/skills/both")
			case "by hand in a project":
				writePluginSkill(s, ".claude/skills/both")
			case "user":
				s.Playbook("install", "--from", rules, "--harness", "claude", "--only", "skills")
			case "project":
				s.Playbook("install", "--from", rules, "--harness", "claude", "--only", "skills", "--project")
			case "plugin":
				exported := filepath.Join(s.Root, "plugin")
				s.Playbook("export", "plugin", exported, "--from", rules, "--name", "team")
				harnessCommand(t, s, rig.Claude, "plugin", "marketplace", "add", exported)
				harnessCommand(t, s, rig.Claude, "plugin", "install", "team@team")
			}
			if !strings.Contains(s.Run(rig.Claude).First(), "SKILL-LOADED") {
				t.Error("the skill did not load")
			}
			isControl := strings.HasPrefix(scope, "by hand")
			for _, part := range []string{"hook", "server"} {
				if started := s.Read(filepath.Join(s.Root, part)) != ""; started != isControl {
					t.Errorf("the %s started: %v", part, started)
				}
			}
		})
	}
}

func TestLooseFrontmatterLoadsEverywhere(t *testing.T) {
	t.Parallel()
	// Each of these is loaded by some harness as it is written, and nearly each is lost on another.
	forms := []string{
		"description: MARK when: tests pass",
		"description: MARK\nargument-hint: [a] [b]",
		"description: MARK when:",
		"description: [beta] MARK",
		"description: [MARK]",
		"description: [beta] a --- MARK:",
		"description: MARK\nmodel: [one, two]",
		"description: **Always** MARK",
		"description: `code` MARK",
		`description: "Quoted" MARK`,
		"description: 'MARK isn't closed'",
		"description: Use\n  when: MARK",
		"description:MARK",
		"description: first\ndescription: MARK",
		"description: >\n  MARK\nargument-hint: [a] [b]",
		"description: MARK\nmetadata:\n\ta: b",
		"description: MARK\nmetadata:\n  a: b: c",
	}
	for _, driver := range []rig.Driver{rig.Claude, rig.Codex, rig.Gemini, rig.OpenCode} {
		t.Run(driver.Name(), func(t *testing.T) {
			s := rig.NewSandbox(t)
			rules := filepath.Join(s.Root, "rules")
			wanted := map[string]string{}
			for i, form := range forms {
				for kind, file := range map[string]string{"skill": "/skills/%s/SKILL.md", "agent": "/agents/%s.md"} {
					name := fmt.Sprintf("loose-%s-%02d", kind, i)
					mark := strings.ToUpper(name)
					header := "name: " + name + "\n" + strings.ReplaceAll(form, "MARK", mark)
					s.Write(rules+fmt.Sprintf(file, name), "---\n"+header+"\n---\nBody.\n")
					if driver == rig.Codex && kind == "skill" {
						mark = name // Codex lists skills without their descriptions.
					}
					wanted[mark] = form
				}
			}
			s.Playbook("install", "--from", rules, "--harness", driver.Name(), "--only", "skills,agents")
			first := s.Run(driver).First()
			for mark, form := range wanted {
				if !strings.Contains(first, mark) {
					t.Errorf("%s did not load: %q", mark, form)
				}
			}
		})
	}
}

func TestABuiltInAgentIsNotReplaced(t *testing.T) {
	t.Parallel()
	for driver, name := range map[rig.Driver]string{rig.Codex: "worker", rig.Gemini: "generalist"} {
		t.Run(driver.Name(), func(t *testing.T) {
			s := rig.NewSandbox(t)
			rules := filepath.Join(s.Root, "rules")
			s.Write(rules+"/agents/a.md", "---\nname: "+name+"\ndescription: Ours\n---\nOUR-TEXT\n")
			s.Playbook("install", "--from", rules, "--harness", driver.Name(), "--only", "agents")
			if !strings.Contains(s.Run(driver).First(), "custom-"+name) {
				t.Error("the subagent is not offered under its new name")
			}
			if own := s.Run(driver, rig.Spawn(name)).Subagent(name); own == "" || strings.Contains(own, "OUR-TEXT") {
				t.Error("the built-in agent did not start")
			}
		})
	}
}

func TestOpenCodeKeepsItsOwnAgents(t *testing.T) {
	t.Parallel()
	s := rig.NewSandbox(t)
	rules := filepath.Join(s.Root, "rules")
	builtIn := agentsOfOpenCode(t, s)
	for _, agent := range builtIn {
		name, _, _ := strings.Cut(agent, " ")
		s.Write(rules+"/agents/"+name+".md", "---\nname: "+name+"\ndescription: Ours\n---\nOURS-"+name+"\n")
	}
	s.Playbook("install", "--from", rules, "--harness", "opencode", "--only", "agents")
	session := s.Run(rig.OpenCode, rig.Spawn("custom-plan"), rig.Spawn("general"))
	if !strings.Contains(session.Subagent("custom-plan"), "OURS-plan") {
		t.Error("the subagent did not start under its new name")
	}
	if own := session.Subagent("general"); own == "" || strings.Contains(own+session.First(), "OURS-") {
		t.Error("a built-in agent was replaced")
	}
	if after := agentsOfOpenCode(t, s); len(after) != 2*len(builtIn) {
		t.Errorf("OpenCode had %q, and with a subagent for each has %q", builtIn, after)
	}
}

// agentsOfOpenCode lists them as "plan (primary)".
func agentsOfOpenCode(t *testing.T, s *rig.Sandbox) (agents []string) {
	t.Helper()
	for line := range strings.SplitSeq(harnessCommand(t, s, rig.OpenCode, "agent", "list"), "\n") {
		if strings.HasSuffix(line, " (primary)") || strings.HasSuffix(line, " (subagent)") {
			agents = append(agents, line)
		}
	}
	return agents
}
