package install

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/content"
	"playbook/internal/migrate/scaffold"
	"playbook/internal/receipt"
)

// withReplacements fills in what replaced each original, for a receipt from before takeovers recorded that.
// Such a receipt has no overlay folder either.
func (r *runner) withReplacements(evicted []receipt.Evicted) []receipt.Evicted {
	if evicted == nil || r.Old.Overlays != "" {
		return evicted
	}
	// Without init's list, a hook or skill comes back only at uninstall.
	originals, _ := scaffold.ReadOriginals(r.Own().Current())
	evicted = slices.Clone(evicted)
	for i := range evicted {
		items := slices.DeleteFunc(slices.Clone(originals.Items), func(item scaffold.Original) bool {
			return item.Harness != evicted[i].Owner || r.Machine.Abs(item.Path) != evicted[i].Path
		})
		evicted[i].Pieces = slices.Clone(evicted[i].Pieces)
		for j, piece := range evicted[i].Pieces {
			evicted[i].Pieces[j].ReplacedBy = cmp.Or(piece.ReplacedBy, replacementOfPiece(piece, items))
		}
		if evicted[i].Kind == claim.Entry {
			evicted[i].ReplacedBy = cmp.Or(evicted[i].ReplacedBy, replacementOfEntry(evicted[i].Path, items))
		}
	}
	return evicted
}

func replacementOfEntry(path string, items []scaffold.Original) claim.Replacement {
	if strings.Contains(filepath.ToSlash(path), "/rules/") && filepath.Ext(path) == ".md" && len(items) == 0 {
		return claim.Replacement{Part: claim.Rules}
	}
	if len(items) == 0 {
		return claim.Replacement{}
	}
	parts := map[string]claim.Part{"rules": claim.Rules, "skill": claim.Skills, "subagent": claim.Agents}
	kind, _, _ := strings.Cut(items[0].What, " ")
	return claim.Replacement{Part: parts[kind], Name: items[0].Name}
}

// replacementOfPiece tells the user's pieces from another installer's: its import, its plugin's switch and its hooks.
func replacementOfPiece(piece receipt.Piece, items []scaffold.Original) claim.Replacement {
	switch {
	case piece.Key == nil:
		if !strings.Contains(piece.Text, ".generated") {
			return claim.Replacement{Part: claim.Rules}
		}
	case piece.Shape == nil:
		if name := piece.Key[len(piece.Key)-1]; content.CheckVariable(name) == nil {
			return claim.Replacement{Part: claim.Env, Name: name}
		}
	default:
		digest := claim.ValueFingerprint(piece.Shape.Meaning(json.RawMessage(piece.Text)))
		if at := slices.IndexFunc(items, func(item scaffold.Original) bool { return item.Digest == digest }); at >= 0 {
			return claim.Replacement{Part: claim.Hooks, Name: items[at].Name}
		}
	}
	return claim.Replacement{}
}
