package install

import (
	"path/filepath"
	"strings"

	"playbook/internal/content"
	"playbook/internal/receipt"
	"playbook/internal/source"
)

// linesShown is how much of an AGENTS.md the user sees when asked about it.
const linesShown = 12

// isPack decides whether a source's AGENTS.md is left out. In a pack it is nearly always a guide for contributors.
func (p *Installer) isPack(dir string, request Request, from source.Spec, old receipt.Choices) bool {
	installed := old.Installed() && from.SameRepo(old.Source)
	switch {
	case content.DeclaresRules(dir):
		return false
	case installed && (!old.Pack || request.From == nil):
		return old.Pack
	case content.HasPluginManifest(dir):
		return true
	}
	text, err := content.ReadText(filepath.Join(dir, "AGENTS.md"))
	switch {
	case err != nil:
		return false // Composing reports it.
	case text == nil:
		// One that turns up later is the user's own in their checkout, and a stranger's otherwise.
		return from.Kind == source.Git
	case p.AskRules == nil:
		return false
	}
	lines := strings.SplitAfterN(strings.TrimSpace(string(text)), "\n", linesShown+1)
	return !p.AskRules(from, strings.Join(lines[:min(len(lines), linesShown)], ""))
}
