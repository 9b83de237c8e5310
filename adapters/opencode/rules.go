package opencode

import (
	"path/filepath"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

// OpenCode reads the first of some rules files that exists, so playbook creates none of them. It lists the composed
// rules under this key instead, unless the file that is read has them from another harness.
const instructionsKey = "instructions"

func installUserRules(s *harness.Setup) error {
	m := s.Machine
	files := []string{filepath.Join(m.Dir("OPENCODE_CONFIG_DIR", s.Dir), "AGENTS.md")}
	if !isSet(m, "OPENCODE_DISABLE_CLAUDE_CODE") && !isSet(m, "OPENCODE_DISABLE_CLAUDE_CODE_PROMPT") {
		files = append(files, filepath.Join(m.Home, ".claude", "CLAUDE.md")) // wherever Claude Code itself keeps it
	}
	if readsInlinedRules(s, files) < 0 {
		addInstructions(s, "rules", s.RulesFile())
	}
	return nil
}

func installProjectRules(s *harness.Setup) error {
	var files []string
	for _, name := range []string{"AGENTS.md", "CLAUDE.md", "CONTEXT.md"} {
		files = append(files, filepath.Join(s.Top, name))
	}
	read := readsInlinedRules(s, files)
	if read < 0 {
		addInstructions(s, "rules", s.RulesFile())
		return nil
	}
	// An AGENTS.md that is only there for another harness's block hides the file that OpenCode read until then.
	// One that git ignores is one person's, and must not decide what the project commits.
	own := slices.IndexFunc(files, func(path string) bool { return s.UserText(path) != "" && s.Exposed(path) })
	if own > read {
		addInstructions(s, "your "+s.Show(files[own]), files[own])
	}
	return nil
}

// readsInlinedRules gives the index of the file that OpenCode will read if that holds the rules, and otherwise -1.
func readsInlinedRules(s *harness.Setup, files []string) int {
	for i, path := range files {
		if s.FormIn(path) == harness.InlinedRules {
			return i
		}
		if fsutil.Exists(fsutil.Real(path)) {
			break
		}
	}
	return -1
}

func addInstructions(s *harness.Setup, label, path string) {
	if s.Playbook.Rules != "" {
		file := config.For(s, instructionsKey)
		s.Add(file.Element(claim.Rules, label, edit.Key{instructionsKey}, claim.Shape{}, s.Show(path)))
	}
}
