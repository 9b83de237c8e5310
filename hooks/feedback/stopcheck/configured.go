package stopcheck

import (
	"fmt"
	"strings"
	"time"

	"playbook/hooks"
	"playbook/hooks/internal/code"
	"playbook/hooks/internal/process"
	"playbook/hooks/internal/state"
	"playbook/internal/credential"
)

const (
	maxBlocks      = 3
	longestTimeout = 9 * time.Minute // the harness ends the hook at ten
	shownLines     = 40
)

// A check is the command in a repository's playbook.check.
type check struct {
	*hooks.Call
	project code.Project
	command string
}

// A standing is what is remembered of a check between stops.
type standing struct {
	Settled  string `json:"settled"` // the fingerprint of the last tree that needs no run
	Failures int    `json:"failures"`
}

func configuredCheck(call *hooks.Call) (check, bool) {
	project, _ := code.ProjectOf(call, call.Dir)
	command := strings.TrimSpace(project.Setting("playbook.check", "--no-type"))
	return check{call, project, command}, command != ""
}

func (c check) entry() state.Entry { return state.Of(c.Call, "check", c.project.Root) }

// noteStart keeps an earlier standing, since a session also starts after each compaction.
func (c check) noteStart() {
	if _, noted := c.entry().Time(); !noted {
		tree, _ := fingerprint(c.project.Root)
		c.entry().Replace(standing{Settled: tree})
	}
}

func (c check) atStop() []hooks.Verdict {
	last := state.Last[standing](c.entry())
	tree, dirty := fingerprint(c.project.Root)
	changed := tree != last.Settled
	if last.Settled == "" || tree == "" { // nothing to compare
		work := replay(c.Call, state.Records[step](journal(c.Call)))
		changed = dirty || last.Failures > 0 || len(work.changed(c.Call, "")) > 0
	}
	if changed && agentsRunning(c.Call) {
		return nil
	}
	if !changed {
		c.entry().Replace(standing{Settled: tree})
		return nil
	}
	failure := c.run()
	if failure == "" || last.Failures >= maxBlocks {
		tree, _ = fingerprint(c.project.Root) // the check may have written files
		c.entry().Replace(standing{Settled: tree})
		if failure == "" {
			return nil
		}
		return []hooks.Verdict{{Decision: hooks.Note, Rule: "check-red", Message: "The project's check (git config playbook.check) is still red. The agent stopped after three tries."}}
	}
	if last.Failures++; !c.entry().Replace(last) && c.Resumed {
		return nil // without a count, holding again could go on for ever
	}
	next := "Fix the cause; do not weaken the check."
	if last.Failures == maxBlocks {
		next = "This is the last try. Unless you can fix the cause, begin your final message by saying that the check is red, and what fails."
	}
	return []hooks.Verdict{{Decision: hooks.Deny, Rule: "check-failed", Message: fmt.Sprintf(
		"The project's check failed (%d of %d). %s\n%s", last.Failures, maxBlocks, next, failure)}}
}

// run returns what went wrong, if anything did.
func (c check) run() (failure string) {
	limit := min(hooks.Or(c.Policy.Guards.StopCheck.Timeout, longestTimeout), longestTimeout)
	result, err := process.Run(time.Now().Add(limit), c.project.Root, nil, "sh", "-c", c.command)
	output := result.Last(shownLines)
	switch {
	case err != nil:
		output = fmt.Sprintf("It could not be started: %v", err)
	case result.TimedOut:
		output += fmt.Sprintf("\nIt was stopped at the time limit of %s.", limit)
	case !result.Failed:
		return ""
	}
	return "$ " + credential.Mask(c.command) + "\n" + strings.TrimSpace(output)
}
