package plan

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
	"playbook/internal/receipt"
)

// TakenOver is something of the user's that a takeover set aside.
type TakenOver struct {
	Owner      string
	ReplacedBy claim.Replacement
	KeptPath   string // of a whole file, link or folder
	Path, Text string // or the file that a piece was in, and its text
}

// ListTakenOver lists what was set aside for a replacement.
func ListTakenOver(setAside []receipt.SetAside, keptDir string) []TakenOver {
	var all []TakenOver
	for _, aside := range setAside {
		all = append(all, entryOriginal(aside, fsutil.Real(keptDir)))
		for _, piece := range aside.Pieces {
			all = append(all, pieceOriginal(aside, piece))
		}
	}
	return filter(all, func(original TakenOver) bool { return original.ReplacedBy.Part != "" })
}

func entryOriginal(aside receipt.SetAside, keptDir string) TakenOver {
	return TakenOver{Owner: aside.Owner, ReplacedBy: aside.ReplacedBy, KeptPath: filepath.Join(keptDir, aside.KeptName)}
}

func pieceOriginal(aside receipt.SetAside, piece receipt.Piece) TakenOver {
	return TakenOver{Owner: aside.Owner, ReplacedBy: piece.ReplacedBy, Path: aside.Path, Text: piece.Text}
}

// holdsTakenOver reports whether an entry is again what a takeover set aside there, as after a restore.
func (p *planner) holdsTakenOver(s *slot) bool {
	return s.Kind == claim.Entry && slices.ContainsFunc(p.takeovers, func(aside receipt.SetAside) bool {
		if aside.Path != s.Path {
			return false
		}
		original, err := p.draft.load(p.keptPath(aside.KeptName))
		return err == nil && original.Fingerprint() == s.found
	})
}

// WithoutOriginals lists the records, less those of slots where an interrupted run or a restore has left the user's
// original. An original can equal its replacement, and would otherwise pass for playbook's.
func WithoutOriginals(journal receipt.Receipt, keptDir string) []receipt.Record {
	records := slices.Clone(journal.Records)
	for _, aside := range journal.SetAside {
		// The kept copy is written before the original goes, and removed after it is back.
		kept, _ := fsutil.Stat(filepath.Join(keptDir, aside.KeptName))
		now, _ := fsutil.Stat(aside.Path)
		linkIsInPlace := now.Type == fsutil.Link && now.Equal(kept)
		inPlace := kept.Type == fsutil.Absent || hasHash(aside.Path, aside.HashBefore)

		records = slices.DeleteFunc(records, func(r receipt.Record) bool {
			if r.Path != aside.Path {
				return false
			}
			isPiece := slices.ContainsFunc(aside.Pieces, func(piece receipt.Piece) bool { return passesFor(piece, r) })
			wasSetAside := r.Kind == claim.Entry || isPiece
			return linkIsInPlace || inPlace && wasSetAside
		})
	}
	return records
}

func hasHash(path, hash string) bool {
	text, _ := fsutil.ReadFile(path) // A folder counts as empty, and has no hash to match.
	return fsutil.Hash(text) == hash
}

// passesFor reports whether a piece of the user's equals what a record describes.
func passesFor(piece receipt.Piece, record receipt.Record) bool {
	value := json.RawMessage(piece.Text)
	if piece.Shape != nil {
		value = piece.Shape.Meaning(value)
	}
	return piece.Key != nil && slices.Equal(piece.Key, record.Key) && record.Knows(claim.ValueFingerprint(value))
}
