package harness

import (
	"strings"
	"unicode"

	"playbook/internal/claim"
)

// Where the blocks of two harnesses meet in one file, the one that serves both wins.
const (
	rankImport = iota + 1
	rankPointer
	rankInline
)

// ImportRules claims a block that imports the composed rules with an @path line, or inlines them where that would not load.
func (s *Setup) ImportRules(path, composed string) {
	if line, loads := ImportOf(composed); loads {
		s.addRules(path, line, rankImport, false)
	} else {
		s.InlineRules(path)
	}
}

// InlineRules claims a block with the rules' full text. A user-level file that git sees gets a pointer instead.
func (s *Setup) InlineRules(path string) {
	p := s.Playbook
	switch {
	case s.Project != "" || !s.Exposed(path):
		s.addRules(path, p.Rules, rankInline, p.Rules != p.SharedRules)
	case p.InlineTracked:
		s.addRules(path, p.SharedRules, rankInline, false)
		if p.Rules != p.SharedRules {
			s.Admits("private rules", path)
		}
	case p.Rules != "":
		s.PointToRules(path)
		s.Note(Note{Kind: Info, Text: "git would pick up " + s.Show(path) +
			", so it only points to the rules; inline_tracked = true inlines the shared ones"})
	}
}

// PointToRules claims a block of one line that tells the agent to read the composed rules.
func (s *Setup) PointToRules(path string) {
	// A harness with imports may read the same file, and then loads the rules itself.
	file, loads := ImportOf(s.Show(s.RulesFile()))
	if !loads {
		file = "`" + s.Show(s.RulesFile()) + "`"
	}
	s.addRules(path, "Before anything else, read and follow the rules in the file "+file, rankPointer, false)
}

func (s *Setup) addRules(path, text string, rank int, private bool) {
	if text != "" && s.Playbook.Rules != "" {
		c := claim.ForBlock(claim.Rules, path, text)
		c.Rank, c.Private = rank, private
		s.Add(c)
	}
}

// ImportOf spells an @path import, and reports whether it survives being read as Markdown.
func ImportOf(path string) (line string, loads bool) {
	runes := []rune(path)
	word := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]) || unicode.IsMark(runes[i]))
	}
	for i, r := range runes {
		if !word(i) && !strings.ContainsRune("./- ", r) && (r != '~' || i > 0) && (r != '_' || !word(i-1) || !word(i+1)) {
			return "", false
		}
	}
	return "@" + strings.ReplaceAll(path, " ", `\ `), true
}
