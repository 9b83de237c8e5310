package guards

import (
	"playbook/hooks"
	"playbook/hooks/feedback/delegation"
	"playbook/hooks/feedback/lint"
	"playbook/hooks/feedback/readfirst"
	"playbook/hooks/feedback/silent"
	"playbook/hooks/feedback/size"
	"playbook/hooks/feedback/stall"
	"playbook/hooks/feedback/stopcheck"
)

// feedback puts lint after the guards that compare an edit with the file, because lint may format the file.
func feedback() []hooks.Guard {
	return []hooks.Guard{
		{Name: "silent-errors", Summary: "Reports swallowed errors that an edit added", Check: silent.Check},
		{Name: "file-size", Summary: "Warns when an edit takes a source file past the target length", Check: size.CheckEdit},
		{Name: "lint", Summary: "Lints and formats the lines that an edit wrote", Check: lint.Check},
		{Name: "health", Summary: "Names oversized files at the start of a session", Check: size.CheckStart},
		{Name: "read-first", Summary: "Stops the overwrite of a file that the agent has not read", OffWith: []string{"KARPATHY_K1_DISABLED"}, Check: readfirst.Check},
		{Name: "stop-check", Summary: "Holds the stop while edits to code are unverified", Check: stopcheck.Check},
		{Name: "delegation", Summary: "Stops long foreground subagents, oversized skills and edits by read-only agents", Check: delegation.Check},
		{Name: "stall-watch", Summary: "Tells the parent of a subagent that has stalled", Check: stall.Check},
	}
}
