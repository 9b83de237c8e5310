package opencode

import (
	"path/filepath"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

const instructionsKey = "instructions"

// rulesFiles lists the files of which OpenCode reads the first that exists. So playbook creates none of them.
func rulesFiles(at harness.Location) []string {
	if at.Shared() {
		return []string{at.Path(".", "AGENTS.md"), at.Path(".", "CLAUDE.md"), at.Path(".", "CONTEXT.md")}
	}
	own := filepath.Join(at.Machine.Dir("OPENCODE_CONFIG_DIR", at.Dir), "AGENTS.md")
	if isSet(at, "OPENCODE_DISABLE_CLAUDE_CODE") || isSet(at, "OPENCODE_DISABLE_CLAUDE_CODE_PROMPT") {
		return []string{own}
	}
	return []string{own, inClaudeFolder(at, "CLAUDE.md")}
}

func isSet(at harness.Location, variable string) bool {
	return slices.Contains([]string{"1", "true"}, at.Machine.Getenv(variable))
}

// installRules lists the composed rules under instructions, unless OpenCode reads a file in which another harness has them.
func installRules(s *harness.Setup) error {
	if s.Playbook.Rules == "" {
		return nil
	}
	list := func(label, path string) {
		s.Add(configFor(s, instructionsKey).Element(claim.Rules, label, edit.Key{instructionsKey}, claim.Shape{}, s.Show(path)))
	}
	files := rulesFiles(s.Location)
	read := slices.IndexFunc(files, func(path string) bool { return s.Inlined(path) || fsutil.Exists(fsutil.Real(path)) })
	if read < 0 || !s.Inlined(files[read]) {
		list("rules", s.RulesFile())
		return nil
	}
	// A project's AGENTS.md that is only there for another harness's block hides the file that OpenCode read until then.
	// One that git ignores is one person's, and must not decide what the project commits.
	own := slices.IndexFunc(files, func(path string) bool { return s.Shared() && s.OwnText(path) != "" && s.Exposed(path) })
	if own > read {
		list("your "+s.Show(files[own]), files[own])
	}
	return nil
}
