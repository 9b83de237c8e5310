package faults

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"playbook/golden/rig/tree"
)

// capped runs playbook with limits on its memory and its processor time, which other work on the machine does not affect.
func (h *home) capped(megabytes, seconds int, args ...string) *exec.Cmd {
	cmd := h.command(args...)
	script := fmt.Sprintf(`ulimit -d %d && ulimit -t %d && exec "$@"`, megabytes<<10, seconds)
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", script, "sh"}, cmd.Args...)
	return cmd
}

func nested(open, inner, shut string, depth int) string {
	return strings.Repeat(open, depth) + inner + strings.Repeat(shut, depth)
}

func agentWith(header string) string {
	return "---\nname: scout\ndescription: Looks.\n" + header + "\n---\n"
}

func aliasBomb() string {
	text := "a0: &a0 [x, x]\n"
	for i := range 40 {
		text += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	return text
}

var namesALimit = regexp.MustCompile(`(limit|larger than|deeper than|max depth).* \d+`)

// huge stands for a sparse file of 8 GB.
const huge = ""

func TestInputPastTheLimitsIsRefused(t *testing.T) {
	const agent = "../rules/agents/scout.md"
	for _, c := range []struct{ name, path, text string }{
		{"huge settings", settings, huge},
		{"deep settings", settings, `{"a":` + nested("[", "", "]", 1<<20) + "}"},
		{"settings of many values", settings, `{"a":[` + strings.Repeat("0,", 3<<20) + "0]}"},
		{"huge config", ".codex/config.toml", huge},
		{"deep config", ".codex/config.toml", "a = " + nested("{a=", "1", "}", 1<<20)},
		{"config with a long key", ".codex/config.toml", strings.Repeat("a.", 1<<20) + "a = 1"},
		{"huge hooks", ".codex/hooks.json", huge},
		{"deep hooks", ".codex/hooks.json", `{"hooks":` + nested("[", "", "]", 1<<20) + "}"},
		{"huge rules of the user's", "dotfiles/CLAUDE.md", huge},
		{"huge playbook.toml", "../rules/playbook.toml", huge},
		{"deep playbook.toml", "../rules/playbook.toml", "disable = " + nested("[", "", "]", 1<<20)},
		{"playbook.toml with a long key", "../rules/playbook.toml", "[" + strings.Repeat("a.", 1<<20) + "a]"},
		{"huge rules", "../rules/AGENTS.md", huge},
		{"rules that import too much", "../rules/AGENTS.md", strings.Repeat("Words.\n", 500_000) + "@part.md\n"},
		{"huge subagent", agent, huge},
		{"huge instinct", "../rules/instincts/a.yaml", huge},
		{"huge skill", "../rules/skills/plan/SKILL.md", huge},
		{"long frontmatter", agent, agentWith("a: " + strings.Repeat("x", 1<<20))},
		{"deep frontmatter", agent, agentWith("a: " + nested("[", "", "]", 20_000))},
		{"frontmatter that multiplies", agent, agentWith(aliasBomb())},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := newHome(t, nil)
			tree.Write(h.top+"/rules/part.md", strings.Repeat("More words.\n", 100_000), 0o644)
			if tree.Write(h.path(c.path), c.text, 0o644); c.text == huge {
				tree.Must(os.Truncate(h.path(c.path), 8<<30))
			}
			r := finish(h.capped(200, 2, h.install()...))
			if c.text == huge {
				tree.Must(os.Truncate(h.path(c.path), 0))
			}
			if c.path == agent || strings.HasSuffix(c.path, "SKILL.md") {
				// One bad item is skipped, and the rest installs.
				_, skipped, _ := strings.Cut(r.output, strings.TrimPrefix(c.path, "../rules/")+":")
				reason, _, _ := strings.Cut(skipped, "\n")
				if r.status != 0 || !namesALimit.MatchString(reason) || len(reason) > 300 {
					t.Fatalf("want the item named with its limit, got exit status %d:\n%.3000s", r.status, r.output)
				}
				return
			}
			if r.status != 2 || !namesALimit.MatchString(r.output) || !strings.Contains(r.output, "Nothing was changed") || len(r.output) > 1000 {
				t.Fatalf("want a short refusal that names the limit, got exit status %d:\n%.600s", r.status, r.output)
			}
			if _, err := os.Stat(h.path(".local")); err == nil {
				t.Fatal("the refusal left playbook's folder behind")
			}
		})
	}
}

// Size is no way past the guards: a call that cannot be checked is denied.
func TestHookPayloadPastTheLimits(t *testing.T) {
	const start = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":`
	h := newHome(t, nil)
	for name, payload := range map[string]string{
		"huge":         start + `{"command":"` + strings.Repeat("x", 220<<20) + `"}}`,
		"deep":         start + nested("[", "", "]", 1<<20) + "}",
		"long command": start + `{"command":"` + strings.Repeat("true; ", 1<<20) + `"}}`,
		"deep command": start + `{"command":"` + nested("$(", "true", ")", 200_000) + `"}}`,
	} {
		cmd := h.capped(200, 2, "hook", "claude")
		cmd.Stdin = strings.NewReader(payload)
		if r := finish(cmd); r.status != 0 || !strings.Contains(r.output, `"deny"`) || len(r.output) > 1000 {
			t.Errorf("%s: want exit status 0 and a short denial, got %d:\n%.600s", name, r.status, r.output)
		}
	}
}

func repeated(format string, megabytes int) string {
	var text strings.Builder
	for i := 0; text.Len() < megabytes<<20; i++ {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// Anything that grew faster than these files would be far past the caps.
func TestLargeFilesWithinTheLimits(t *testing.T) {
	for _, c := range []struct{ name, path, text string }{
		{"history", ".claude.json", `{"projects": {` + repeated("\n  \"/p/%d\": {\"history\": [{\"display\": \"fix the failing test in the parser\"}], \"trusted\": true},", 10) + `"/": {}}}`},
		{"permissions", settings, `{"permissions": {"deny": [` + repeated("\n  \"Bash(some-command --with-its-flags %d *)\",", 10) + `"Read"]}}`},
		{"hooks", settings, `{"hooks": {"Stop": [` + repeated("\n  {\"hooks\": [{\"type\": \"command\", \"command\": \"~/bin/tell-me --about %d\"}]},", 2) + `{"hooks": []}]}}`},
		{"projects", ".codex/config.toml", repeated("[projects.\"/p/%d\"]\ntrust_level = \"trusted\"\n\n", 1)},
		{"rules", "dotfiles/CLAUDE.md", repeated("- Rule number %d, which is about as long as most.\n", 3)},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := newHome(t, nil)
			tree.Write(h.top+"/rules/profiles/all.toml", "[mcp.docs]\ncommand = \"docs\"\n[permissions]\ndeny = [\"Bash(halt *)\"]\n", 0o644)
			tree.Write(h.path(c.path), c.text, 0o644)
			h.pristine = h.read()
			for _, args := range [][]string{h.install("all"), {"sync"}, {"uninstall", "--purge"}} {
				cmd := h.capped(600, 5, args...)
				if r := finish(cmd); r.status != 0 {
					t.Fatalf("%s: exit status %d:\n%.600s", args[0], r.status, r.output)
				}
				t.Logf("%s: %v of processor time", args[0], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
			}
			h.require("after uninstall --purge", h.pristine, h.read())
		})
	}
}
