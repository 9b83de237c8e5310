package gemini

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"playbook/adapters/internal/target"
	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/harness"
)

// namesKey is the setting that lists the rules files to read beside GEMINI.md. A project's list replaces the user's.
var namesKey = edit.Key{"context", "fileName"}

// rulesNames returns nil where the settings have no list, or cannot be read.
func rulesNames(at harness.Location) (names []string) {
	var value json.RawMessage
	target.Decode(settingsFile.At(at), &value, namesKey...)
	var single string
	if json.Unmarshal(value, &single) == nil && single != "" {
		return []string{single}
	}
	_ = json.Unmarshal(value, &names) // A value of another type lists nothing.
	return names
}

// installUserRules inlines the rules, unless Gemini CLI already reads a file in which another harness has them.
func installUserRules(s *harness.Setup) error {
	delivers := func(name string) bool { return s.FormIn(filepath.Join(s.Dir, name)) == harness.InlinedRules }
	addRules(s, rulesNames(s.Location), false, delivers)
	return nil
}

// installProjectRules also follows imports, which work only within a project, and the user's own list of files.
func installProjectRules(s *harness.Setup) error {
	names := rulesNames(s.Location)
	// Once a project has the block, one person's settings do not change what it commits.
	_, hasBlock := s.Record(claim.Slot{Kind: claim.Block, Path: rulesFile.At(s.Location)})
	fromUser := names == nil && !hasBlock
	if fromUser {
		names = rulesNames(s.In(harness.ForUser(s.Machine)))
	}
	hasRules := func(path string) bool {
		return s.FormIn(path) == harness.InlinedRules || s.FormIn(path) == harness.ImportedRules
	}
	delivers := func(name string) bool { return slices.ContainsFunc(s.Loaded(filepath.Join(s.Top, name)), hasRules) }
	addRules(s, names, fromUser, delivers)
	return nil
}

// addRules claims a block unless one of the files that are read delivers the rules.
// fromUser says that the names come from the user's settings, though the rules are a project's.
func addRules(s *harness.Setup, names []string, fromUser bool, delivers func(name string) bool) {
	if delivers(rulesName) {
		return
	}
	if !slices.ContainsFunc(names, delivers) {
		target.InlineRules(s, rulesFile.At(s.Location))
		return
	}
	list := settingsFile.At(s.Location).Value(claim.Rules, namesKey, names)
	if _, recorded := s.Record(list.Slot); fromUser || recorded {
		// A block would give this user the rules twice, and their teammates need the same list to get them at all.
		s.Add(list)
	}
}
