// Package size holds the guards file-size and health, which keep source files short.
package size

import (
	"playbook/hooks"
	"playbook/hooks/internal/code"
	"playbook/hooks/internal/state"
)

func target(call *hooks.Call) int { return hooks.SettingOr(call.Policy.Guards.FileSize.Target, 300) }

// CheckEdit implements hooks.Guard for file-size.
func CheckEdit(call *hooks.Call) (verdicts []hooks.Verdict) {
	for _, change := range code.Changes(call) {
		before, after, ok := change.Texts(call.Policy.Guards.FileSize.Exclude)
		lines := code.Lines(after)
		crossed := ok && code.Lines(before) <= target(call) && lines > target(call)
		if crossed && state.Of(call, "file-size", change.Path).Claim() {
			note := hooks.Notef("file-size",
				"%s now has %d lines, past the target of %d."+
					" If it has more than one job, move one into a file of its own.",
				code.Name(call, change.Path), lines, target(call))
			verdicts = append(verdicts, note.About(change.Path))
		}
	}
	return verdicts
}
