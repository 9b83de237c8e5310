package plan

// Missing is the reason that Verify gives for a slot that is empty.
const Missing = "missing"

// Verify lists the records whose slots no longer hold what the receipt says. It needs no claims.
func Verify(in Input) ([]LeftAlone, error) {
	in = in.recordsOnly()
	in.Receipt.Containers = nil
	p := newPlanner(in)
	p.verifying = true
	if err := p.decide(); err != nil {
		return nil, err
	}
	for i := range p.plan.LeftAlone {
		p.plan.LeftAlone[i].Edited = true // also a path that now leads somewhere refused
	}
	return p.plan.LeftAlone, nil
}

// verify stands in for the ownership table.
func (p *planner) verify(s *slot) {
	holdsOldValue := s.holdsKnownValue() && !s.past.Original.Is(s.found) && !s.enclosed
	holdsOurs := s.ours && s.found != ""
	switch {
	case !s.live() && (holdsOldValue || holdsOurs):
		p.leaveAlone(s.leftAlone("removed, but back again"))
	case s.live() && s.found == "":
		p.leaveAlone(s.leftAlone(Missing))
	case s.live() && s.found != s.past.Fingerprint:
		p.leaveAlone(s.leftAlone("changed"))
	}
}
