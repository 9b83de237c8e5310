package doctor_test

import (
	"testing"

	"playbook/golden/rig"
	"playbook/internal/harness"
)

const config, hooks, trusting = "~/.codex/config.toml", "~/.codex/hooks.json", "--trust-codex-hooks"

func trustProject(s *rig.Sandbox) {
	add(config, "\n[projects."+rig.Quote(s.Project)+"]\ntrust_level = 'trusted'\n")(s)
}

func TestCodexAgrees(t *testing.T) {
	projectOff := write(".codex/config.toml", "[features]\nhooks = false\n")
	agreeOnEach(t, rig.Codex, []string{trusting}, []change{
		{"untouched", "", func(*rig.Sandbox) {}},
		{"untrusted", "hooks-untrusted", write(config, "")},
		{"moved by a group in front", "hooks-untrusted", replace(hooks, `"PreToolUse": [`, `"PreToolUse": [{"hooks": []},`)},
		{"timeout changed", "hooks-untrusted", replace(hooks, `"timeout": 30
          }
        ]
      }
    ],
    "PostToolUse"`, `"timeout": 31}]}], "PostToolUse"`)},
		{"switched off", "hooks-off", replace(config, `pre_tool_use:0:0"]`, "pre_tool_use:0:0\"]\nenabled = false")},
		{"feature off", "hooks-off", add(config, "\n[features]\nhooks = false\n")},
		{"feature off in a trusted project", "hooks-off", func(s *rig.Sandbox) { projectOff(s); trustProject(s) }},
		{"unknown key", harness.Ignored, replace(hooks, "{", `{"$schema": "x",`)},
		{"fault that only Codex knows", harness.Ignored, replace(hooks, `"timeout": 600`, `"timeout": 600, "async": "no"`)},
		{"override", "rules-hidden", write("~/.codex/AGENTS.override.md", "Mine.\n")},
		{"dangling skill", "dangling-link", removeSkill},
		{"folder named through a link", "hooks-untrusted", func(s *rig.Sandbox) {
			s.Exec("sh", "-c", "cd && mv .codex real && ln -s real .codex")
			s.Env = append(s.Env, "CODEX_HOME="+s.Path("~/.codex"))
		}},
	})
}

func TestCodexAgreesInAProject(t *testing.T) {
	s := install(t, rig.Codex, "--project")
	s.Write(config, "")
	agree(t, s, rig.Codex, "hooks-untrusted", "--project")
	trustProject(s)
	agree(t, s, rig.Codex, "hooks-untrusted", "--project")
	s.TrustCodexHooks(s.CodexHooks()...)
	agree(t, s, rig.Codex, "", "--project")
}

func TestAskingCodexLeavesNothing(t *testing.T) {
	s := install(t, rig.Codex, trusting)
	list := func() string { return s.Exec("find", s.Root, "-mindepth", "2", "-printf", `%p %s %T@\n`) }
	before := list()
	if findings := examine(t, s, rig.Codex); len(findings) > 0 || list() != before {
		t.Errorf("findings %+v; before:\n%s\nafter:\n%s", findings, before, list())
	}
}
