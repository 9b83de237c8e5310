package target

import (
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/edit"
	"playbook/internal/harness"
)

// PermissionLists is a harness that takes [permissions] as Claude Code does: a list of rules for each decision.
type PermissionLists struct{ File File }

// Target implements Row.
func (l PermissionLists) Target() harness.Target {
	return harness.Target{Install: l.install, Places: l.File.Places}
}

func (l PermissionLists) install(s *harness.Setup) error {
	file := l.File.At(s.Location)
	for _, permission := range s.Playbook.PermissionRules() {
		key := edit.Key{"permissions", permission.Decision}
		c := file.Element(claim.Permissions, PermissionLabel(permission), key, claim.Shape{}, permission.Rule)
		c.Private = permission.Private
		s.Add(c)
	}
	return nil
}

// CommandRules is a harness that takes only the rules that name a command by its first words, in a generated file.
type CommandRules struct {
	Dir  Path
	Name string
	// Decisions lists the decisions that it takes. The others would lift limits that the user has set.
	Decisions []string
	Render    func([]content.Permission) (string, error)
}

// Target implements Row.
func (r CommandRules) Target() harness.Target {
	return harness.Target{Install: r.Install, Places: r.Dir.AsFolder}
}

// Install claims the file, and reports the rules that are not in it.
func (r CommandRules) Install(s *harness.Setup) error {
	file := Generate(s, r.Dir, r.Name)
	var taken []content.Permission
	var looser, other []string
	for _, permission := range s.Playbook.PermissionRules() {
		label := PermissionLabel(permission)
		switch {
		case !slices.Contains(r.Decisions, permission.Decision):
			looser = append(looser, label)
		case permission.CommandPrefix() == nil:
			if !GuardsEnforce(s, permission) {
				other = append(other, label)
			}
		case file.admits(label, permission.Private):
			taken = append(taken, permission)
		}
	}
	if looser != nil {
		s.Skip(strings.Join(looser, ", "), "it would lift other limits of %s", s.Identity.Title)
	}
	if other != nil {
		s.Skip(strings.Join(other, ", "), "%s is given only rules on a command's first words", s.Identity.Title)
	}
	if taken == nil {
		return nil
	}
	text, err := r.Render(taken)
	s.Add(file.Claim(claim.Permissions, text))
	return err
}

// PermissionLabel names a rule for people.
func PermissionLabel(permission content.Permission) string {
	return permission.Decision + " " + permission.Rule
}

// GuardsEnforce reports whether the guards enforce a rule, so that it holds even where the harness cannot be given it.
func GuardsEnforce(s *harness.Setup, permission content.Permission) bool {
	return permission.DeniedCommand() != "" && s.Wants(claim.Guards) && !s.Playbook.Disables("guard", "commands")
}
