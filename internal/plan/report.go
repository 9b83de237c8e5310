package plan

import (
	"cmp"
	"strings"

	"playbook/internal/claim"
	"playbook/internal/fsutil"
)

// report notes a change to a slot. saved is where the user's version went, if anywhere.
func (p *planner) report(s *slot, verb Verb, saved string) {
	change := Change{Origin: s.Origin, Verb: verb, Path: s.Path, Saved: saved, CameBack: s.cameBack && !s.ours}
	if s.claimed() {
		change.Link = s.want.Node.Type == fsutil.Link
		change.Command = s.want.Command
	} else if s.Kind == claim.Entry {
		change.Link = isLink(cmp.Or(s.found, s.past.Fingerprint))
	}
	p.addChange(change)
	s.changed = true
}

func (s *slot) leftAlone(reason string) LeftAlone {
	return LeftAlone{Origin: s.Origin, Path: s.Path, Reason: reason}
}

func (p *planner) leaveEdited(s *slot) {
	left := s.leftAlone("you changed it")
	left.Edited = true
	p.leaveAlone(left)
}

func isLink(fingerprint string) bool {
	return strings.HasPrefix(fingerprint, fsutil.NewLink("").Fingerprint())
}
