// Package stopcheck is the guard that keeps an agent from finishing with unverified edits.
//
// A check is a command that shows whether the code works: a test, a type check, a build or a run. If the repository
// names one in git config playbook.check, the guard runs it at the stop. Otherwise it goes by a journal of the agent's
// tool calls, and holds the stop if code changed after the last check that passed.
package stopcheck

import (
	"fmt"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/code"
	"playbook/hooks/internal/subagents"
)

// Check implements hooks.Guard.
func Check(call *hooks.Call) []hooks.Verdict {
	switch call.Moment {
	case hooks.BeforeTool, hooks.AfterTool:
		record(call)
	case hooks.Start:
		if check, ok := findConfiguredCheck(call); ok {
			check.atStart()
		}
	case hooks.Stop:
		if call.AgentsRunning {
			return nil
		}
		if check, ok := findConfiguredCheck(call); ok {
			return append(check.atStop(), holdUnverified(call, check.root)...)
		}
		return holdUnverified(call, "")
	}
	return nil
}

// holdUnverified empties the journal, so that one set of edits holds one stop. It leaves out only the project at
// checkedRoot, which has a configured check: edits in a worktree beside it still count.
func holdUnverified(call *hooks.Call, checkedRoot string) []hooks.Verdict {
	work := replayJournal(call)
	hasWork := len(work.files) > 0 || len(work.windows) > 0
	if hasWork && agentsRunning(call) {
		return nil
	}
	if !journal(call).Remove() {
		return nil // there was none, or a parallel hook took it
	}
	files := work.changedFiles(call, checkedRoot)
	if len(files) == 0 {
		return nil
	}
	denial := hooks.Denyf("unverified-edits",
		"No test, type check, build or run has passed since the last change to %s."+
			" Run the check that fits, without a pipe that hides its exit status, and report the result."+
			" If none applies or it cannot pass, say why in your final message.", list(call, files))
	return []hooks.Verdict{denial.About(files[0])}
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
	from := call.Now.Add(-hooks.AbandonedAfter)
	to := call.Now.Add(hooks.AbandonedAfter)
	for agent := range subagents.Unfinished(call, "stop-survey", from, to) {
		if !agent.Inspect().Over {
			return true
		}
	}
	return false
}
