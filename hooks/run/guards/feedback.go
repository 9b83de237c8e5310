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
		{Name: "silent-errors", Check: silent.Check, Summary: "Reports swallowed errors that an edit added"},
		{Name: "file-size", Check: size.CheckEdit,
			Summary: "Warns when an edit takes a source file past the target length"},
		{Name: "lint", Check: lint.Check, Summary: "Lints and formats the lines that an edit wrote"},
		{Name: "health", Check: size.CheckStart, Summary: "Names oversized files at the start of a session"},
		{Name: "read-first", Check: readfirst.Check, OffWith: []string{"KARPATHY_K1_DISABLED"},
			Summary: "Stops the overwrite of a file that the agent has not read"},
		{Name: "stop-check", Check: stopcheck.Check, Summary: "Holds the stop while edits to code are unverified"},
		{Name: "delegation", Check: delegation.Check,
			Summary: "Stops long foreground subagents, oversized skills and edits by read-only agents"},
		{Name: "stall-watch", Check: stall.Check, Summary: "Tells the parent of a subagent that has stalled"},
	}
}
