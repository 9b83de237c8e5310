package harness

import (
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/fsutil"
	"playbook/internal/markdown"
)

// RulesForm is how a block gives a harness the rules. It is the rank of the claim, so where the blocks of two
// harnesses meet in one file, the higher form wins, which serves both.
type RulesForm int

// The forms.
const (
	ImportedRules  RulesForm = iota + 1 // an @path line
	PointerToRules                      // a sentence that tells the agent which file to read
	InlinedRules                        // the full text
)

// AddRules claims playbook's block in a rules file, if there are any rules.
func (s *Setup) AddRules(path, text string, form RulesForm) {
	if text == "" || s.Playbook.Rules == "" {
		return
	}
	c := claim.ForBlock(claim.Rules, path, text)
	c.Rank = int(form)
	c.Private = form == InlinedRules && text != s.Playbook.SharedRules
	s.Add(c)
	if s.blocks == nil {
		s.blocks = map[string]RulesForm{}
	}
	s.blocks[s.paths.Real(path)] = max(form, s.FormIn(path))
}

// FormIn is the form in which the harnesses so far put the rules into the file that path leads to, or zero.
func (s *Setup) FormIn(path string) RulesForm { return s.blocks[s.paths.Real(path)] }

// DropRepeatedImports takes playbook's import out of a file that already imports one with the rules inlined.
func DropRepeatedImports(setups []*Setup) {
	var inlined []string
	for _, s := range setups {
		for _, c := range s.Claims {
			if isBlock(c, InlinedRules) && c.Text == s.Playbook.Rules && !s.Refuses(c.Path) {
				inlined = append(inlined, fsutil.Real(c.Path))
			}
		}
	}
	if inlined == nil {
		return
	}
	isInlined := func(path string) bool { return slices.Contains(inlined, path) }
	for _, s := range setups {
		s.Claims = slices.DeleteFunc(s.Claims, func(c claim.Claim) bool {
			if !isBlock(c, ImportedRules) {
				return false
			}
			imports := s.Loaded(c.Path)[1:] // The first is the file itself.
			return slices.ContainsFunc(imports, isInlined)
		})
	}
}

func isBlock(c claim.Claim, form RulesForm) bool { return c.Kind == claim.Block && c.Rank == int(form) }

// UserText is the user's text in a rules file as it will be after this run.
func (s *Setup) UserText(path string) string {
	own := string(withoutBlock(path, s.Block))
	for _, aside := range s.SetAside {
		if aside.Kind == claim.Block && s.paths.Real(aside.Path) == s.paths.Real(path) {
			text := strings.TrimSpace(strings.ReplaceAll(aside.Text, "\r\n", "\n"))
			own = strings.Replace(own, text, "", 1)
		}
	}
	return strings.TrimSpace(own + "\n" + s.ReturningRules[path])
}

// Loaded lists the resolved paths that a harness with @path imports loads for one rules file: itself and its imports.
func (s *Setup) Loaded(path string) []string {
	return loadedFiles(path, []byte(s.UserText(path)), s.Machine.Home)
}

// withoutBlock reads a rules file less playbook's block. A block with damaged markers stays in.
func withoutBlock(path string, block edit.Block) []byte {
	text, _ := content.ReadHarnessText(path) // A file that cannot be read gives the harness no rules either.
	if rest, err := block.Remove(text); err == nil {
		return rest
	}
	return text
}

// loadedFiles lists the resolved paths of a rules file that holds text, and of its imports.
func loadedFiles(path string, text []byte, home string) []string {
	files := []string{fsutil.Real(path)}
	for _, found := range markdown.Imports(text) {
		if found.Inert == "" {
			files = append(files, fsutil.Real(found.Path(path, home)))
		}
	}
	return files
}
