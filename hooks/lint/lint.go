// Package lint is the guard that runs a project's own linters and formatters on each edited file.
package lint

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"playbook/hooks"
	"playbook/hooks/code"
	"playbook/hooks/process"
	"playbook/hooks/state"
)

const (
	longestTimeout = 100 * time.Second // the harness ends the hook at two minutes
	maxLines       = 30
)

// Check implements hooks.Guard.
func Check(call *hooks.Call) (verdicts []hooks.Verdict) {
	settings := call.Policy.Guards.Lint
	limit := min(hooks.Or(settings.Timeout, 20*time.Second), longestTimeout)
	run := run{Call: call, limit: limit, deadline: time.Now().Add(limit)}
	for _, change := range code.Changes(call) {
		relative := change.Relative(change.Path)
		// Through a link, a fix could land on a file outside the project.
		if info, err := os.Lstat(change.Path); err != nil || !info.Mode().IsRegular() || code.IsForeign(relative) || code.Matches(settings.Exclude, relative) {
			continue
		}
		verdicts = append(verdicts, run.file(change, toolsFor(change, settings.Tools))...)
		if time.Now().After(run.deadline) {
			break
		}
	}
	return verdicts
}

type run struct {
	*hooks.Call
	limit    time.Duration
	deadline time.Time
}

func (r run) file(change code.Change, tools []tool) (verdicts []hooks.Verdict) {
	if len(tools) == 0 {
		return nil
	}
	note := func(rule, format string, args ...any) {
		verdicts = append(verdicts, hooks.Verdict{Decision: hooks.Note, Rule: rule, File: change.Path, Message: fmt.Sprintf(format, args...)})
	}
	gate, name := newGate(r.Call, change), code.Name(r.Call, change.Path)
	var waiting, complained []string
	for _, t := range tools {
		program, withheld := gate.program(t)
		label := filepath.Base(t.command[0])
		if withheld {
			waiting = append(waiting, label)
		}
		if program == "" {
			continue
		}
		result, err := process.Run(r.deadline, t.dir, gate.environment(r.Call), program, t.arguments(change.Path)...)
		switch {
		case result.TimedOut:
			note("lint-timeout", "%s was stopped at the time limit of %s, so %s is unchecked. Run it yourself before you finish.", label, r.limit, name)
			return verdicts
		case err != nil && state.Of(r.Call, "lint-broken", program).Claim():
			note("lint-broken", "%s could not be started (%v), so edits go unchecked by it. Tell the user.", label, err)
		case result.Failed && !slices.Contains(complained, label): // a formatter would repeat its checker's syntax error
			complained = append(complained, label)
			note("lint", "%s found problems in %s.\n%s\nFix those that your change caused. It may also have reformatted the file.",
				label, name, result.First(maxLines))
		}
	}
	if len(waiting) > 0 && state.Of(r.Call, "lint-untrusted", change.Root).Claim() {
		note("lint-untrusted", "Did not run %s, because that would run this project's own code outside the sandbox."+
			" Tell the user once: `git config playbook.lint true` in the repository allows it. Do not set it yourself.",
			strings.Join(slices.Compact(waiting), " or "))
	}
	return verdicts
}
