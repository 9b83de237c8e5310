package plan

import (
	"bytes"
	"path/filepath"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
)

// These stand in for the fingerprint of something that is not worth reading.
const (
	otherBinary = "another program" // another version of playbook's binary, which is never the user's work
	usersEntry  = "theirs"
)

// entryEditor edits a whole file, link or folder.
type entryEditor struct {
	*planner
	path string
	slot *slot
}

func (e *entryEditor) inspect() (inspection, error) {
	s := e.slot
	state, err := e.draft.stat(e.path)
	if err != nil || state.after.Type == fsutil.Absent {
		return s.holding(""), err
	}
	wantsBinary := s.claimed() && s.want.Node.Type == fsutil.Program
	wantsOtherType := s.claimed() && s.want.Node.Type != state.after.Type
	switch {
	case wantsBinary && fsutil.SameProgram(s.want.Node.Target, e.path):
		return s.holding(s.want.Node.Fingerprint()), nil
	case wantsBinary || s.past.Fingerprint == fsutil.ProgramFingerprint:
		state.treatAsProgram()
		return s.holding(otherBinary), nil
	case state.after.Type == fsutil.Link:
		link := s.holding(state.after.Fingerprint())
		link.ours = link.ours || e.isOurLink(state.after.Target)
		return link, nil
	case wantsOtherType && !s.recorded() && !e.in.Force:
		return s.holding(usersEntry), nil // It stays whatever it holds, and it may be a very large folder.
	}
	node, err := e.draft.load(e.path)
	if e.inOwnDir(e.path) {
		return s.holding(node.Fingerprint()), err
	}
	return e.inspectHeading(node), err
}

// inspectHeading goes by a file's heading, whatever its claim or record says: the user may have put theirs there.
func (e *entryEditor) inspectHeading(node fsutil.Node) inspection {
	s := e.slot
	name := filepath.Base(e.path)
	author := claim.AuthorOf(name, node.Content)
	if author == claim.Unsealed && s.claimed() && bytes.Equal(claim.Seal(name, node.Content), s.want.Node.Content) {
		author = claim.Unedited
	}
	sealed := author == claim.Unedited
	ours := s.stray() || sealed || author == claim.ByPlaybook
	return inspection{found: node.Fingerprint(), ours: ours, sealed: sealed}
}

// equivalent holds for the user's own copy of, or link to, what the claim's link leads to.
func (e *entryEditor) equivalent() bool {
	inRepo, linked := fsutil.Within(e.in.LinkedDir, e.slot.want.Node.Target)
	return linked && fsutil.SameContent(e.path, filepath.Join(e.in.RepoDir, inRepo))
}

// write leaves a file its mode, unless it must become private, or start or stop being executable.
func (e *entryEditor) write() error {
	node := e.slot.want.Node
	old := e.draft.paths[e.path].after
	if bothFiles(old, node) && isExecutable(old.Mode) == isExecutable(node.Mode) && !isPrivate(node.Mode) {
		node.Mode = old.Mode
	}
	return e.put(node)
}

func (e *entryEditor) clear() error { return e.put(fsutil.Node{}) }

func (e *entryEditor) replace() (fsutil.Node, error) {
	original, err := e.draft.load(e.path)
	if err != nil {
		return original, err
	}
	return original, e.write()
}

func (e *entryEditor) putBack(original fsutil.Node) error { return e.put(original) }

func (e *entryEditor) put(node fsutil.Node) error {
	e.draft.put(e.path, node).neededBy(e.slot.Part)
	return nil
}

func (e *entryEditor) copyEdit() (fsutil.Node, error) {
	if e.slot.sealed || e.draft.paths[e.path].before.Type == fsutil.Link {
		return fsutil.Node{}, nil
	}
	return e.draft.load(e.path)
}
