package harness

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"playbook/golden/rig"
)

// Codex trusts a hook by its position, which one of playbook's has taken in the meantime.
func TestOriginalsWorkAgainWhenTheirReplacementGoes(t *testing.T) {
	for _, driver := range claudeAndCodex {
		t.Run(driver.Name(), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, driver)
			w.Write(w.rulesFile, "RULE-OWN\n")
			w.Write(w.hooksFile, fmt.Sprintf(`{"hooks": {"PreToolUse": [%s, %s]}}`, w.hookGroup("first"), w.hookGroup("second")))
			if driver == rig.Codex {
				w.TrustCodexHooks(w.CodexHooks()...)
			}
			w.Playbook("init", w.repo, "--from-home")
			w.Playbook("install", "personal", "--from", w.repo, "--harness", driver.Name(), "--take-over", "--trust-codex-hooks")

			w.Playbook("install", "work", "--from", "starter")
			w.expectFired(map[string]int{"first": 1, "second": 1})
			if count := strings.Count(w.session.First(), "RULE-OWN"); count != 1 {
				t.Errorf("the user's rule is in the request %d times", count)
			}
			if driver == rig.Codex && len(untrusted(w.CodexHooks())) > 0 {
				t.Errorf("Codex no longer trusts %+v", untrusted(w.CodexHooks()))
			}
		})
	}
}

func TestSharedRulesCannotImportTheUsersFiles(t *testing.T) {
	t.Parallel()
	w := newWorld(t, rig.Claude)
	rules := ""
	for i, before := range []string{
		"- ```sh\n  ls\n  ```\n\nSee ",
		"1. ```\n   never closed\n2. See ",
		"    ```\n\nSee ",
		"A `span that\nends here` and ",
		"A stray ` and ",
		"``a ` b`` and ",
		"`code`",
		"<example>\n```\ncode\n\nSee ",
	} {
		name := fmt.Sprintf("~/notes%d.md", i)
		w.Write(name, "CANARY-"+name+"\n")
		rules += before + "@" + name + " with `code`.\n\n"
	}
	w.Write(filepath.Join(w.repo, "AGENTS.md"), rules)
	w.Write(filepath.Join(w.repo, "profiles/work.md"), "RULE-PROFILE\n")
	w.Playbook("install", "work", "--from", w.repo, "--harness", "claude")
	w.run(rig.Say("Done."))
	if _, leak, found := strings.Cut(w.session.All(), "CANARY-"); found {
		t.Errorf("the model was sent %.12s", leak)
	}
	if !strings.Contains(w.session.First(), "RULE-PROFILE") {
		t.Error("the profile is not in the request")
	}
}
