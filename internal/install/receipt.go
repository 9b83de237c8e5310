package install

import (
	"playbook/internal/plan"
	"playbook/internal/receipt"
)

// Receipt reads what is installed in this scope, for a look that needs no source.
func (p *Pipeline) Receipt() (installed receipt.Receipt, interrupted bool, err error) {
	r := &runner{Pipeline: p, Outcome: &Outcome{}, request: Request{DryRun: true}}
	err = r.loadReceipt()
	return r.Old, r.Interrupted, err
}

// Verify lists those of an install's records that the disk no longer holds.
func (p *Pipeline) Verify(choices receipt.Choices, records []receipt.Record) ([]plan.Kept, error) {
	r := &runner{Pipeline: p, Outcome: &Outcome{Choices: choices, Old: receipt.Receipt{Choices: choices, Records: records}}}
	return plan.Verify(r.planInput())
}
