// Package stopcheck is the guard that keeps an agent from finishing with unverified edits.
package stopcheck

import (
	"fmt"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/code"
	"playbook/hooks/internal/state"
	"playbook/hooks/internal/subagents"
)

// Check implements hooks.Guard.
func Check(call *hooks.Call) []hooks.Verdict {
	switch call.Moment {
	case hooks.BeforeTool, hooks.AfterTool:
		record(call)
	case hooks.Start:
		if check, ok := configuredCheck(call); ok {
			check.noteStart()
		}
	case hooks.Stop:
		if call.AgentsRunning {
			return nil
		}
		if check, ok := configuredCheck(call); ok {
			return append(check.atStop(), holdUnverified(call, check.project.Root)...)
		}
		return holdUnverified(call, "")
	}
	return nil
}

// holdUnverified empties the journal, so that one set of edits holds one stop. It leaves out the project
// at the root checked, so that edits in a worktree beside it still count.
func holdUnverified(call *hooks.Call, checked string) []hooks.Verdict {
	steps := state.Records[step](journal(call))
	work := replay(call, steps)
	if len(work.files)+len(work.windows) > 0 && agentsRunning(call) || !journal(call).Remove() {
		return nil
	}
	files := work.changed(call, checked)
	if len(files) == 0 {
		return nil
	}
	return []hooks.Verdict{{Decision: hooks.Deny, Rule: "unverified-edits", File: files[0], Message: fmt.Sprintf(
		"No test, type check, build or run has passed since the last change to %s. Run the check that fits, without a pipe that hides its"+
			" exit status, and report the result. If none applies or it cannot pass, say why in your final message.", list(call, files))}}
}

func list(call *hooks.Call, files []string) string {
	const maxNamed = 5
	var names []string
	for _, path := range files[:min(len(files), maxNamed)] {
		names = append(names, code.Name(call, path))
	}
	if len(files) > maxNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(files)-maxNamed)
	}
	return strings.Join(names, ", ")
}

// agentsRunning asks the records, for a harness whose payload does not say.
func agentsRunning(call *hooks.Call) bool {
	if call.Session == nil || call.Session.StopListsAgents() {
		return false
	}
	for agent := range subagents.Unsettled(call, "stop-survey", call.Now.Add(-hooks.AbandonedAfter), call.Now.Add(hooks.AbandonedAfter)) {
		if !agent.Inspect().Over {
			return true
		}
	}
	return false
}
