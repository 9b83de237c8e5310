package claude

import (
	"path/filepath"
	"slices"

	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

// rulesFiles lists the files that the rules may go in. In a project, the last is read only while the others are absent.
func rulesFiles(at harness.Location) []string {
	if !at.Shared() {
		return []string{inFolder(at, "CLAUDE.md")}
	}
	return []string{filepath.Join(at.Top, "CLAUDE.md"), inFolder(at, "CLAUDE.md"), filepath.Join(at.Top, "AGENTS.md")}
}

func installRules(s *harness.Setup) error {
	files := rulesFiles(s.Location)
	if !s.Shared() {
		s.ImportRules(files[0], s.Show(s.RulesFile()))
		return nil
	}
	shared := files[2]
	loadsShared := func(path string) bool { return slices.Contains(s.Loaded(path), fsutil.Real(shared)) }
	var own []string
	var advice string
	for _, file := range ownRules() {
		switch path := filepath.Join(s.Top, file.Path); {
		case !fsutil.Exists(path):
		case !file.Private && s.Exposed(path): // One person's file must not decide what the project commits.
			own = append(own, path)
		case !loadsShared(path):
			advice = "Your " + file.Path + " hides the project's AGENTS.md from Claude Code. Add the line " + file.Import + " to it."
		}
	}
	if own == nil && advice != "" {
		s.Note(harness.Note{Kind: harness.Next, Text: advice})
	}
	// Creating a CLAUDE.md would hide AGENTS.md, and one that imports it would load a second block.
	if len(own) == 0 || slices.ContainsFunc(own, loadsShared) {
		s.InlineRules(shared)
		return nil
	}
	composed, err := filepath.Rel(filepath.Dir(fsutil.Real(own[0])), s.RulesFile())
	s.ImportRules(own[0], filepath.ToSlash(composed))
	return err
}
