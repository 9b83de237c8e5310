package harness

import (
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
)

// GuardsEnforce reports whether the guards enforce a rule, so that it holds even where the harness cannot be given it.
func (s *Setup) GuardsEnforce(permission content.Permission) bool {
	return permission.DeniedCommand() != "" && s.Wants(claim.Guards) && !s.Playbook.Disables("guard", "commands")
}

// CommandStops lists the rules with one of these decisions that name a command by its first words and may go into the file
// at path. It reports the others, and says whether any that it lists is from an overlay.
func (s *Setup) CommandStops(path string, decisions ...string) (stops []content.Permission, private bool) {
	var looser, other []string
	for _, permission := range s.Playbook.PermissionRules() {
		switch label := permission.Decision + " " + permission.Rule; {
		case !slices.Contains(decisions, permission.Decision):
			looser = append(looser, label)
		case permission.CommandPrefix() == nil:
			if !s.GuardsEnforce(permission) {
				other = append(other, label)
			}
		case !permission.Private || s.Admits(label, path):
			stops, private = append(stops, permission), private || permission.Private
		}
	}
	if looser != nil {
		s.Skip(strings.Join(looser, ", "), "it would lift other limits of %s", s.Identity.Title)
	}
	if other != nil {
		s.Skip(strings.Join(other, ", "), "%s is given only rules on a command's first words", s.Identity.Title)
	}
	return stops, private
}
