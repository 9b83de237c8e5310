package gemini

import (
	"encoding/json"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/edit"
	"playbook/internal/harness"
)

const rulesName = "GEMINI.md"

// namesKey is the setting that lists the rules files to read beside GEMINI.md. A project's list replaces the user's.
func namesKey() edit.Key { return edit.Key{"context", "fileName"} }

// rulesNames returns nil where the settings have no list, or cannot be read.
func rulesNames(at harness.Location) (names []string) {
	document, err := settingsFile(at).Read()
	if err != nil {
		return nil
	}
	value, _ := document.Get(namesKey())
	if name := ""; json.Unmarshal(value, &name) == nil && name != "" {
		return []string{name}
	}
	_ = json.Unmarshal(value, &names)
	return names
}

// installRules inlines the rules, unless Gemini CLI already reads a file in which another harness has them.
func installRules(s *harness.Setup) error {
	names, setting := rulesNames(s.Location), settingsFile(s.Location).Value(claim.Rules, namesKey(), nil)
	_, recorded := s.Record(setting.Slot)
	// Once a project has the block, one person's settings do not change what it commits.
	_, hasBlock := s.Record(claim.Slot{Kind: claim.Block, Path: s.Path(".", rulesName)})
	fromUser := names == nil && s.Shared() && !hasBlock
	if fromUser {
		names = rulesNames(s.In(harness.ForUser(s.Machine)))
	}
	switch {
	case deliversRules(s, rulesName):
	case !slices.ContainsFunc(names, func(name string) bool { return deliversRules(s, name) }):
		s.InlineRules(s.Path(".", rulesName))
	case fromUser || recorded:
		// A block would give this user the rules twice, and their teammates need the same list to get them at all.
		s.Add(settingsFile(s.Location).Value(claim.Rules, namesKey(), names))
	}
	return nil
}

// deliversRules reports whether loading the file of that name brings in the rules. Imports work only within a project.
func deliversRules(s *harness.Setup, name string) bool {
	path := s.Path(".", name)
	if !s.Shared() {
		return s.Inlined(path)
	}
	return slices.ContainsFunc(s.Loaded(path), func(file string) bool { return s.Inlined(file) || s.Imported(file) })
}

func ownRules() []harness.OwnRules {
	return []harness.OwnRules{{Path: rulesName, Import: "@AGENTS.md", Unless: ".gemini/settings.json"}}
}
