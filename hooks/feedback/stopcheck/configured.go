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
	maxFailures    = 3
	longestTimeout = 9 * time.Minute // the harness ends the hook at ten
	shownLines     = 40
)

// A configuredCheck is the command in a repository's playbook.check.
type configuredCheck struct {
	*hooks.Call
	root    string
	command string
}

// A checkState is what is remembered of a configured check between stops.
type checkState struct {
	Baseline string `json:"settled"`  // the fingerprint of the last tree that needs no run
	Failures int    `json:"failures"` // the stops that have been held since
}

func findConfiguredCheck(call *hooks.Call) (configuredCheck, bool) {
	project, _ := code.ProjectOf(call, call.Dir)
	command := strings.TrimSpace(project.Setting("playbook.check", "--no-type"))
	return configuredCheck{call, project.Root, command}, command != ""
}

func (c configuredCheck) entry() state.Entry { return state.Of(c.Call, "check", c.root) }

// resetBaseline notes that the tree, as it is now, needs no run.
func (c configuredCheck) resetBaseline() {
	tree, _ := fingerprint(c.root)
	c.entry().Replace(checkState{Baseline: tree})
}

// atStart keeps an earlier state, since a session also starts after each compaction.
func (c configuredCheck) atStart() {
	if _, exists := c.entry().Time(); !exists {
		c.resetBaseline()
	}
}

func (c configuredCheck) atStop() []hooks.Verdict {
	last := state.Last[checkState](c.entry())
	tree, dirty := fingerprint(c.root)
	changed := tree != last.Baseline
	if last.Baseline == "" || tree == "" { // nothing to compare
		changed = dirty || last.Failures > 0 || len(replayJournal(c.Call).changedFiles(c.Call, "")) > 0
	}
	if !changed {
		c.entry().Replace(checkState{Baseline: tree})
		return nil
	}
	if agentsRunning(c.Call) {
		return nil
	}
	failure := c.run()
	if failure != "" && last.Failures < maxFailures {
		return c.hold(last, failure)
	}
	c.resetBaseline() // the check may have written files
	if failure == "" {
		return nil
	}
	return []hooks.Verdict{hooks.Notef("check-red",
		"The project's check (git config playbook.check) is still red. The agent stopped after three tries.")}
}

// hold counts one more failure, and sends the agent back to fix it.
func (c configuredCheck) hold(last checkState, failure string) []hooks.Verdict {
	last.Failures++
	counted := c.entry().Replace(last)
	if !counted && c.Resumed {
		return nil // without a count, holding again could go on for ever
	}
	advice := "Fix the cause; do not weaken the check."
	if last.Failures == maxFailures {
		advice = "This is the last try. Unless you can fix the cause," +
			" begin your final message by saying that the check is red, and what fails."
	}
	return []hooks.Verdict{hooks.Denyf("check-failed",
		"The project's check failed (%d of %d). %s\n%s", last.Failures, maxFailures, advice, failure)}
}

// run returns what went wrong, if anything did.
func (c configuredCheck) run() (failure string) {
	limit := min(hooks.SettingOr(c.Policy.Guards.StopCheck.Timeout, longestTimeout), longestTimeout)
	sh := process.Command{Program: "sh", Dir: c.root, Deadline: time.Now().Add(limit)}
	result, err := sh.Tail("-c", c.command)
	output := process.LastLines(result.Stdout, shownLines)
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
