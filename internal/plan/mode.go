package plan

import (
	"fmt"
	"io/fs"
	"runtime"
	"slices"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
)

// othersBits are the permissions of everybody but a file's owner. With an ACL they also cap its named users.
const othersBits fs.FileMode = 0o077

func isPrivate(mode fs.FileMode) bool { return mode&othersBits == 0 }

// settleMode keeps a file of the user's private while it holds an overlay's text, and then gives it its mode back.
func (p *planner) settleMode(f *file, e *entry) {
	isFile := e.before.Type == fsutil.File && e.after.Type == fsutil.File
	// A project's files hold nothing private, and its receipt has no say in their modes.
	if !isFile || p.Store.Committed || runtime.GOOS == "windows" {
		f.record.Mode = 0
		return
	}
	private := slices.IndexFunc(f.slots, func(s *slot) bool { return s.installed && s.want.Private })
	mode := e.after.Mode
	switch {
	case private >= 0 && !isPrivate(mode):
		f.record.Mode = mode
		p.changeMode(f, e, mode&^othersBits, f.slots[private].Origin, "private mode %04o, for the overlay's text")
	case private < 0 && f.record.Mode != 0:
		// Another mode than the one that playbook set is the user's later choice.
		if mode == f.record.Mode&^othersBits && f.slots != nil {
			p.changeMode(f, e, f.record.Mode, f.slots[0].Origin, "its own mode %04o")
		}
		f.record.Mode = 0
	}
}

func (p *planner) changeMode(f *file, e *entry, mode fs.FileMode, origin claim.Origin, label string) {
	node := e.after
	node.Mode = mode
	p.draft.put(f.path, node, origin).newMode = true
	p.plan.Changes = append(p.plan.Changes, Change{
		Origin: claim.Origin{Owner: origin.Owner, Label: fmt.Sprintf(label, mode.Perm())}, Verb: Update, Path: f.shown,
		Incidental: !e.before.Equal(node),
	})
}
