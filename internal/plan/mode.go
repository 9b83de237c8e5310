package plan

import (
	"fmt"
	"io/fs"
	"runtime"
	"slices"

	"playbook/internal/claim"
)

const (
	// othersBits are the permissions of everybody but a file's owner. With an ACL they also cap its named users.
	othersBits  fs.FileMode = 0o077
	executeBits fs.FileMode = 0o111
)

func isPrivate(mode fs.FileMode) bool    { return mode&othersBits == 0 }
func isExecutable(mode fs.FileMode) bool { return mode&0o100 != 0 }

// planMode keeps a file of the user's private while it holds an overlay's text, and then gives it its mode back.
func (p *planner) planMode(f *file, state *pathState) {
	// Committed files hold nothing private, and their receipt has no say in their modes.
	if !bothFiles(state.before, state.after) || p.in.Store.Committed || runtime.GOOS == "windows" {
		f.record.Mode = 0
		return
	}
	private := slices.IndexFunc(f.slots, func(s *slot) bool { return s.installed && s.want.Private })
	mode := state.after.Mode
	switch {
	case private >= 0 && !isPrivate(mode):
		f.record.Mode = mode
		p.changeMode(f.slots[private], mode&^othersBits, "private mode %04o, for the overlay's text")
	case private < 0 && f.record.Mode != 0 && !slices.ContainsFunc(f.slots, (*slot).keepsPrivateEdit):
		// Another mode than the one that playbook set is the user's later choice.
		if mode == f.record.Mode&^othersBits && f.slots != nil {
			p.changeMode(f.slots[0], f.record.Mode, "its own mode %04o")
		}
		f.record.Mode = 0
	}
}

// keepsPrivateEdit reports whether the run leaves the user's edit to an overlay's text, which may still hold that text.
func (s *slot) keepsPrivateEdit() bool {
	if !s.past.Private || s.changed || s.found == "" {
		return false
	}
	return !s.past.Knows(s.found) && !s.past.Original.Is(s.found)
}

// changeMode gives a slot's file a mode, which goes into labelFormat for the report.
func (p *planner) changeMode(s *slot, mode fs.FileMode, labelFormat string) {
	node := p.draft.paths[s.file.path].after
	node.Mode = mode
	state := p.draft.put(s.file.path, node)
	state.newMode = true
	state.neededBy(s.Part)
	p.addChange(Change{
		Origin:     claim.Origin{Owner: s.Owner, Label: fmt.Sprintf(labelFormat, mode.Perm())},
		Verb:       Update,
		Path:       s.file.shown,
		Incidental: !state.before.Equal(node),
	})
}
