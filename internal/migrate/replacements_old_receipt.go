package migrate

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/receipt"
)

// This file migrates stored data. A released version wrote receipts that say what a take-over set aside, but not
// which item replaced it. That is worked out here from init's list, and the next receipt records it.

// hasOldReceipt recognises such a receipt by its lack of an overlay folder, which was added at the same time.
func (t *Takeover) hasOldReceipt() bool { return t.Old.Overlays == "" }

// nameReplacements fills in what replaced each original of an old receipt.
func (t *Takeover) nameReplacements(asides []receipt.SetAside) []receipt.SetAside {
	if asides == nil || !t.hasOldReceipt() {
		return asides
	}
	scope := t.Home.Scope
	// Without init's list, a hook or skill comes back only at uninstall.
	list, _ := readOriginals(scope.Own().Current())
	asides = slices.Clone(asides)
	for i := range asides {
		e := &asides[i]
		listed := slices.DeleteFunc(slices.Clone(list.Items), func(item listedOriginal) bool {
			return item.Harness != e.Owner || scope.Machine.Abs(item.Path) != e.Path
		})
		e.Pieces = slices.Clone(e.Pieces)
		for j, piece := range e.Pieces {
			e.Pieces[j].ReplacedBy = cmp.Or(piece.ReplacedBy, replacementOfPiece(piece, listed))
		}
		if e.Kind == claim.Entry {
			e.ReplacedBy = cmp.Or(e.ReplacedBy, replacementOfEntry(e.Path, listed))
		}
	}
	return asides
}

func replacementOfEntry(path string, listed []listedOriginal) claim.Replacement {
	if len(listed) > 0 {
		parts := map[string]claim.Part{"rules": claim.Rules, "skill": claim.Skills, "subagent": claim.Agents}
		kind, _, _ := strings.Cut(listed[0].What, " ")
		return claim.Replacement{Part: parts[kind], Name: listed[0].Name}
	}
	if strings.Contains(filepath.ToSlash(path), "/rules/") && filepath.Ext(path) == ".md" {
		return claim.Replacement{Part: claim.Rules}
	}
	return claim.Replacement{}
}

// replacementOfPiece returns none for a predecessor's pieces: its import, its plugin's switch and its hooks.
func replacementOfPiece(piece receipt.Piece, listed []listedOriginal) claim.Replacement {
	switch {
	case piece.Key == nil: // text
		if !strings.Contains(piece.Text, ".generated") {
			return claim.Replacement{Part: claim.Rules}
		}
	case piece.Shape == nil: // a value
		if name := piece.Key[len(piece.Key)-1]; content.CheckVariable(name) == nil {
			return claim.Replacement{Part: claim.Env, Name: name}
		}
	default: // an element of an array
		digest := claim.ValueFingerprint(piece.Shape.Meaning(json.RawMessage(piece.Text)))
		for _, item := range listed {
			if item.Digest == digest {
				return claim.Replacement{Part: claim.Hooks, Name: item.Name}
			}
		}
	}
	return claim.Replacement{}
}
