package plan

import (
	"bytes"
	"path/filepath"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
)

// wholeEntry holds a file, link or folder of its own.
type wholeEntry struct {
	*planner
	path     string
	slot     *slot
	unedited bool // its own checksum says so
}

func (w *wholeEntry) current() (string, error) {
	e, err := w.draft.stat(w.path)
	if err != nil || e.after.Type == fsutil.Absent {
		return "", err
	}
	s := w.slot
	past, recorded := s.history()
	switch {
	case s.want != nil && s.want.Node.Type == fsutil.Program:
		if fsutil.SameProgram(s.want.Node.Target, w.path) {
			return s.want.Node.Fingerprint(), nil
		}
		fallthrough
	case past.Fingerprint == fsutil.ProgramFingerprint:
		e.before.Type, e.loaded = fsutil.Program, true
		return staleProgram, nil
	case e.after.Type == fsutil.Link:
		s.ours = s.ours || w.pointsAtUs(e.after.Target)
		return e.after.Fingerprint(), nil
	case !recorded && !w.Force && s.want != nil && s.want.Node.Type != e.after.Type:
		return "theirs", nil // Not worth reading: it may be a very large folder.
	}
	node, err := w.draft.load(w.path)
	if !w.own(w.path) {
		w.readAuthor(node.Content)
	}
	return node.Fingerprint(), err
}

// readAuthor decides by a file's heading whether it can only be playbook's.
func (w *wholeEntry) readAuthor(text []byte) {
	s := w.slot
	name := filepath.Base(w.path)
	author := claim.AuthorOf(name, text)
	if author == claim.Unsealed && s.want != nil && bytes.Equal(claim.Seal(name, text), s.want.Node.Content) {
		author = claim.Unedited
	}
	w.unedited = author == claim.Unedited
	s.ours = s.stray || w.unedited || author == claim.ByPlaybook
}

// equivalent holds for the user's own copy of, or link to, what the claim's link leads to.
func (w *wholeEntry) equivalent() bool {
	inRepo, linked := fsutil.Within(w.LinkedDir, w.slot.want.Node.Target)
	return linked && fsutil.SameContent(w.path, filepath.Join(w.RepoDir, inRepo))
}

// staleProgram stands for another version of the binary, which is never the user's work.
const staleProgram = "another program"

func (w *wholeEntry) write() error {
	node := w.slot.want.Node
	old := w.draft.entries[w.path].after
	bothFiles := old.Type == fsutil.File && node.Type == fsutil.File
	if bothFiles && old.Mode&0o100 == node.Mode&0o100 && !isPrivate(node.Mode) {
		node.Mode = old.Mode
	}
	return w.putBack(node)
}

func (w *wholeEntry) clear() error { return w.putBack(fsutil.Node{}) }

func (w *wholeEntry) displace() (fsutil.Node, error) {
	original, err := w.draft.load(w.path)
	if err != nil {
		return original, err
	}
	return original, w.write()
}

func (w *wholeEntry) putBack(node fsutil.Node) error {
	w.draft.put(w.path, node, w.slot.Origin)
	return nil
}

func (w *wholeEntry) copy() (fsutil.Node, error) {
	if w.unedited || w.draft.entries[w.path].before.Type == fsutil.Link {
		return fsutil.Node{}, nil
	}
	return w.draft.load(w.path)
}
