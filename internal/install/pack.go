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

// decidePack says whether a source is a pack, and may ask the user. A pack is somebody's collection of skills and the
// like. Its AGENTS.md is nearly always a guide for its contributors, and is left out.
func (p *Installer) decidePack(dir string, request Request, from source.Spec, old receipt.Choices) bool {
	// A rules repo stays one. A pack is judged anew only when the user names it again.
	keepsEarlierAnswer := isInstalled(from, old) && (!old.Pack || request.From == nil)
	switch {
	case content.DeclaresRules(dir):
		return false
	case keepsEarlierAnswer:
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
