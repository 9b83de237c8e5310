package harness

import (
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/fsutil"
	"playbook/internal/markdown"
)

// Where the blocks of two harnesses meet in one file, the one that serves both wins.
const (
	rankImport = iota + 1
	rankPointer
	rankInline
)

// ImportRules claims a block that imports the composed rules with an @path line, or inlines them where that would not load.
func (s *Setup) ImportRules(path, composed string) {
	if markdown.CanImport(composed) {
		s.addRules(path, markdown.SpellImport(composed), rankImport, false)
	} else {
		s.InlineRules(path)
	}
}

// InlineRules claims a block with the rules' full text. A user-level file that git sees gets a pointer instead.
func (s *Setup) InlineRules(path string) {
	p := s.Playbook
	switch {
	case s.Shared() || !s.Exposed(path):
		s.addRules(path, p.Rules, rankInline, p.Rules != p.SharedRules)
	case s.fenced(path):
		s.PointToRules(path) // The planner says why nothing is written.
	case p.InlineTracked && p.CheckShared() == nil:
		s.addRules(path, p.SharedRules, rankInline, false)
		if p.Rules != p.SharedRules {
			s.Admits("private rules", path)
		}
	case p.InlineTracked:
		s.PointToRules(path)
		s.Skip("inline_tracked", "%s only points to the rules: %v", s.Show(path), p.CheckShared())
	case p.Rules != "":
		s.PointToRules(path)
		s.Note(Note{Kind: Info, Text: "git would pick up " + s.Show(path) +
			", so it only points to the rules; inline_tracked = true inlines the shared ones"})
	}
}

// PointToRules claims a block of one line that tells the agent to read the composed rules.
func (s *Setup) PointToRules(path string) {
	// A harness with imports may read the same file, and then loads the rules itself.
	composed := s.Show(s.RulesFile())
	file := "`" + composed + "`"
	if markdown.CanImport(composed) {
		file = markdown.SpellImport(composed)
	}
	s.addRules(path, "Before anything else, read and follow the rules in the file "+file, rankPointer, false)
}

func (s *Setup) addRules(path, text string, rank int, private bool) {
	if text != "" && s.Playbook.Rules != "" {
		c := claim.ForBlock(claim.Rules, path, text)
		c.Rank, c.Private = rank, private
		s.Add(c)
		if s.blocks == nil {
			s.blocks = map[string]int{}
		}
		s.blocks[s.paths.Real(path)] = max(rank, s.blocks[s.paths.Real(path)])
	}
}

// DropRepeatedImports takes out the import from a file that already imports one in which another harness has the full rules.
func DropRepeatedImports(setups []*Setup) {
	var full []string
	for _, s := range setups {
		for _, c := range s.Claims {
			if c.Kind == claim.Block && c.Rank == rankInline && (c.Private || s.Playbook.Rules == s.Playbook.SharedRules) && !s.fenced(c.Path) {
				full = append(full, fsutil.Real(c.Path))
			}
		}
	}
	for _, s := range setups {
		s.Claims = slices.DeleteFunc(s.Claims, func(c claim.Claim) bool {
			return c.Kind == claim.Block && c.Rank == rankImport && full != nil &&
				slices.ContainsFunc(s.Loaded(c.Path)[1:], func(path string) bool { return slices.Contains(full, path) })
		})
	}
}

func (s *Setup) fenced(path string) bool { return s.Fence != nil && s.Fence(s.paths.Real(path)) != "" }

// Inlined reports whether a harness earlier in the list puts the rules' text into the file that path leads to.
func (s *Setup) Inlined(path string) bool { return s.blocks[s.paths.Real(path)] == rankInline }

// Imported is Inlined for a block that imports the rules.
func (s *Setup) Imported(path string) bool { return s.blocks[s.paths.Real(path)] == rankImport }

// OwnText is a rules file's text without playbook's block and what the run sets aside. A file that cannot be read has none.
func (s *Setup) OwnText(path string) string {
	text, _ := content.ReadHarnessText(path)
	if without, err := s.Block.Remove(text); err == nil {
		text = without
	}
	own := string(text)
	for _, eviction := range s.Evictions {
		if eviction.Kind == claim.Block && s.paths.Real(eviction.Path) == s.paths.Real(path) {
			own = strings.Replace(own, strings.TrimSpace(strings.ReplaceAll(eviction.Text, "\r\n", "\n")), "", 1)
		}
	}
	return strings.TrimSpace(own + "\n" + s.ReturningRules[path])
}

// Loaded lists the resolved paths that a harness with @path imports loads for one rules file: itself and its imports.
func (s *Setup) Loaded(path string) []string {
	return loaded(path, []byte(s.OwnText(path)), s.Machine.Home)
}
