package plan

import "playbook/internal/receipt"

// Missing is the reason that Verify gives for a slot that is empty.
const Missing = "missing"

// Verify lists the records whose slots no longer hold what the receipt says. It needs no claims.
func Verify(in Input) ([]Kept, error) {
	in.verifying, in.Claims, in.Evictions, in.Places = true, nil, nil, nil
	in.Receipt.Containers, in.Receipt.Evicted = nil, nil
	p, err := settle(in)
	if err != nil {
		return nil, err
	}
	for i := range p.plan.Kept {
		p.plan.Kept[i].Edited = true // also what now leads somewhere fenced off
	}
	return p.plan.Kept, nil
}

func (p *planner) verify(s *slot, found string, past receipt.Record) {
	switch {
	case !s.live() && found != "":
		p.keep(s, "removed, but back again", true)
	case !s.live():
	case found == "":
		p.keep(s, Missing, true)
	case found != past.Fingerprint:
		p.keep(s, "changed", true)
	}
}
