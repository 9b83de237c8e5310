package claude

import (
	"fmt"
	"path/filepath"
	"slices"

	"playbook/adapters/internal/target"
	"playbook/internal/fsutil"
	"playbook/internal/harness"
)

var (
	claudeFile = target.Path{User: "CLAUDE.md", Project: ".claude/CLAUDE.md"}
	agentsFile = target.Path{Project: "AGENTS.md"} // read only while none of ownRules exists
	rulesFiles = []target.Path{{Project: "CLAUDE.md"}, claudeFile, agentsFile}

	ownRules = []harness.OwnRules{
		{Path: "CLAUDE.md", Import: "@AGENTS.md"},
		{Path: ".claude/CLAUDE.md", Import: "@../AGENTS.md"},
		{Path: "CLAUDE.local.md", Import: "@AGENTS.md", Private: true},
	}
)

func installUserRules(s *harness.Setup) error {
	target.ImportRules(s, claudeFile.At(s.Location), s.Show(s.RulesFile()))
	return nil
}

// installProjectRules imports the rules in the project's CLAUDE.md, or inlines them in AGENTS.md where that is read.
func installProjectRules(s *harness.Setup) error {
	shared := agentsFile.At(s.Location)
	loadsShared := func(path string) bool { return slices.Contains(s.Loaded(path), fsutil.Real(shared)) }
	var committed []string
	var advice string
	for _, file := range ownRules {
		path := filepath.Join(s.Top, file.Path)
		if !fsutil.Exists(path) {
			continue
		}
		if !file.Private && s.Exposed(path) { // One person's file must not decide what the project commits.
			committed = append(committed, path)
		} else if !loadsShared(path) {
			advice = fmt.Sprintf("Your %s hides the project's AGENTS.md from Claude Code. Add the line %s to it.",
				file.Path, file.Import)
		}
	}
	if committed == nil && advice != "" {
		s.Note(harness.Note{Kind: harness.Next, Text: advice})
	}
	// Creating a CLAUDE.md would hide AGENTS.md, and one that imports it would load a second block.
	if committed == nil || slices.ContainsFunc(committed, loadsShared) {
		target.InlineRules(s, shared)
		return nil
	}
	composed, err := filepath.Rel(filepath.Dir(fsutil.Real(committed[0])), s.RulesFile())
	target.ImportRules(s, committed[0], filepath.ToSlash(composed))
	return err
}
