package target

import (
	"playbook/internal/claim"
	"playbook/internal/harness"
	"playbook/internal/markdown"
)

// Rules is a harness that reads its rules from Markdown files, in one of which playbook keeps a block.
type Rules struct {
	// Files lists the files that may get the block.
	Files []Path
	// Install picks the file and the form of the block. Without it, the rules are inlined in the first file.
	Install harness.InstallFunc
	// Settings is where Install may tell the harness which files to read, if anywhere.
	Settings File
	Check    func(*harness.Inspection)
}

// Target implements Row.
func (r Rules) Target() harness.Target {
	install := r.Install
	if install == nil {
		install = r.inline
	}
	return harness.Target{Install: install, Places: r.places, Check: r.Check}
}

func (r Rules) inline(s *harness.Setup) error {
	InlineRules(s, r.Files[0].At(s.Location))
	return nil
}

func (r Rules) places(at harness.Location) (places []claim.Place) {
	for _, file := range r.Files {
		places = append(places, file.as(at, claim.Place{Kind: claim.Block})...)
	}
	return append(places, r.Settings.Places(at)...)
}

// ImportRules claims a block that imports the composed rules by an @path line, or inlines them if that would not load.
func ImportRules(s *harness.Setup, path, composed string) {
	if markdown.CanImport(composed) {
		s.AddRules(path, markdown.SpellImport(composed), harness.ImportedRules)
	} else {
		InlineRules(s, path)
	}
}

// InlineRules claims a block with the rules' full text. A user-level file that git sees gets a pointer instead.
func InlineRules(s *harness.Setup, path string) {
	p := s.Playbook
	switch {
	case s.Shared() || !s.Exposed(path):
		s.AddRules(path, p.Rules, harness.InlinedRules)
	case s.Refuses(path):
		PointToRules(s, path) // The planner says why nothing is written.
	case p.InlineTracked && p.CheckShared() == nil:
		s.AddRules(path, p.SharedRules, harness.InlinedRules)
		s.Admits("private rules", path, p.Rules != p.SharedRules) // to say that they are left out
	case p.InlineTracked:
		PointToRules(s, path)
		s.Skip("inline_tracked", "%s only points to the rules: %v", s.Show(path), p.CheckShared())
	case p.Rules != "":
		PointToRules(s, path)
		s.Inform("git would pick up %s, so it only points to the rules; inline_tracked = true inlines the shared ones",
			s.Show(path))
	}
}

// PointToRules claims a block of one line that tells the agent to read the composed rules.
func PointToRules(s *harness.Setup, path string) {
	composed := s.Show(s.RulesFile())
	file := "`" + composed + "`"
	if markdown.CanImport(composed) {
		// A harness with imports may read the same file, and then loads the rules itself.
		file = markdown.SpellImport(composed)
	}
	s.AddRules(path, "Before anything else, read and follow the rules in the file "+file, harness.PointerToRules)
}
