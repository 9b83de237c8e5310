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
	path     string
	slot     *slot
	unedited bool // its own checksum says so
}

// fingerprint also finds out whether the entry is ours.
func (e *entryEditor) fingerprint() (string, error) {
	state, err := e.draft.stat(e.path)
	if err != nil || state.after.Type == fsutil.Absent {
		return "", err
	}
	s := e.slot
	wantsBinary := s.claimed() && s.want.Node.Type == fsutil.Program
	wantsOtherType := s.claimed() && s.want.Node.Type != state.after.Type
	switch {
	case wantsBinary && fsutil.SameProgram(s.want.Node.Target, e.path):
		return s.want.Node.Fingerprint(), nil
	case wantsBinary || s.past.Fingerprint == fsutil.ProgramFingerprint:
		state.before.Type = fsutil.Program
		state.loaded = true
		return otherBinary, nil
	case state.after.Type == fsutil.Link:
		s.ours = s.ours || e.isOurLink(state.after.Target)
		return state.after.Fingerprint(), nil
	case wantsOtherType && !s.recorded() && !e.Force:
		return usersEntry, nil // It stays whatever it holds, and it may be a very large folder.
	}
	node, err := e.draft.load(e.path)
	if !e.inOwnDir(e.path) {
		e.readAuthor(node.Content)
	}
	return node.Fingerprint(), err
}

// readAuthor decides by a file's heading whether it can only be playbook's.
func (e *entryEditor) readAuthor(text []byte) {
	s := e.slot
	name := filepath.Base(e.path)
	author := claim.AuthorOf(name, text)
	if author == claim.Unsealed && s.claimed() && bytes.Equal(claim.Seal(name, text), s.want.Node.Content) {
		author = claim.Unedited
	}
	e.unedited = author == claim.Unedited
	s.ours = s.stray || e.unedited || author == claim.ByPlaybook
}

// equivalent holds for the user's own copy of, or link to, what the claim's link leads to.
func (e *entryEditor) equivalent() bool {
	inRepo, linked := fsutil.Within(e.LinkedDir, e.slot.want.Node.Target)
	return linked && fsutil.SameContent(e.path, filepath.Join(e.RepoDir, inRepo))
}

// write leaves a file its mode, unless it must become private, or start or stop being executable.
func (e *entryEditor) write() error {
	node := e.slot.want.Node
	old := e.draft.paths[e.path].after
	if bothFiles(old, node) && isExecutable(old.Mode) == isExecutable(node.Mode) && !isPrivate(node.Mode) {
		node.Mode = old.Mode
	}
	return e.putBack(node)
}

func (e *entryEditor) clear() error { return e.putBack(fsutil.Node{}) }

func (e *entryEditor) replace() (fsutil.Node, error) {
	original, err := e.draft.load(e.path)
	if err != nil {
		return original, err
	}
	return original, e.write()
}

func (e *entryEditor) putBack(node fsutil.Node) error {
	e.draft.put(e.path, node).neededBy(e.slot.Part)
	return nil
}

func (e *entryEditor) copyEdit() (fsutil.Node, error) {
	if e.unedited || e.draft.paths[e.path].before.Type == fsutil.Link {
		return fsutil.Node{}, nil
	}
	return e.draft.load(e.path)
}
