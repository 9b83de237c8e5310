// Package lint is the guard that runs a project's own linters and formatters on each edited file.
//
// It compares the file with its text before the edit, so that it reports only what the edit added and changes only
// lines that the edit wrote.
//
// A linter knows how to drive one program. A tool is a linter that the project has configured for a file, and a runner
// is a tool that is installed and allowed to run. A run takes each runner through three steps: fix, format and check.
package lint

import (
	"errors"
	"slices"
	"strings"
	"time"

	"playbook/hooks"
	"playbook/hooks/internal/code"
	"playbook/hooks/internal/process"
	"playbook/hooks/internal/state"
)

const (
	longestTimeout = 100 * time.Second // the harness ends the hook at two minutes
	maxLines       = 30
)

// Check implements hooks.Guard.
func Check(call *hooks.Call) []hooks.Verdict {
	switch call.Moment {
	case hooks.BeforeTool:
		saveOriginals(call)
	case hooks.AfterTool:
		return lintChanges(call)
	case hooks.Stop:
		dropOriginals(call)
	}
	return nil
}

// A run is the guard's work after one call.
type run struct {
	*hooks.Call
	limit     time.Duration
	deadline  time.Time
	rewritten []string // the names of the files that the run changed
	verdicts  []hooks.Verdict
}

func lintChanges(call *hooks.Call) []hooks.Verdict {
	limit := min(hooks.SettingOr(call.Policy.Guards.Lint.Timeout, 20*time.Second), longestTimeout)
	r := run{Call: call, limit: limit, deadline: time.Now().Add(limit)}
	for _, change := range code.Changes(call) {
		tools := toolsFor(change, call.Policy.Guards.Lint)
		if len(tools) == 0 {
			continue
		}
		f, ok := openFile(call, change)
		if ok {
			r.lintFile(f, tools)
		}
	}
	if len(r.rewritten) < 2 {
		return r.verdicts
	}
	// A long answer is cut at its end, and the agent must hear of every file that changed.
	summary := hooks.Notef("lint-rewrote",
		"These files changed after your edit: %s. Use their new text in your next edit.",
		strings.Join(r.rewritten, ", "))
	return slices.Insert(r.verdicts, 0, summary)
}

func (r *run) note(f *file, rule, format string, args ...any) {
	r.verdicts = append(r.verdicts, hooks.Notef(rule, format, args...).About(f.Path))
}

// lintFile checks the file last, so that the findings' line numbers are those of its final text.
func (r *run) lintFile(f *file, tools []tool) {
	runners := r.runners(f, tools)
	if r.Policy.Guards.Lint.Fix {
		runners = r.each(runners, r.fix)
	}
	runners = r.each(runners, r.format)
	r.reportRewrite(f)
	r.each(runners, r.check)
	r.reportUndone(f)
}

// runners prepares the tools that are installed and allowed to run.
func (r *run) runners(f *file, tools []tool) (runners []*runner) {
	gate := newGate(r.Call, f.Change)
	var waiting []string
	for _, t := range tools {
		program, withheld := gate.program(t)
		if withheld {
			waiting = append(waiting, t.name())
		}
		if program != "" {
			command := process.Command{Program: program, Dir: t.dir, Env: gate.environment(), Deadline: r.deadline}
			runners = append(runners, &runner{tool: t, command: command, file: f})
		}
	}
	if len(waiting) > 0 && state.Of(r.Call, "lint-untrusted", f.Root).Claim() {
		r.note(f, "lint-untrusted",
			"Did not run %s, because that would run this project's own code outside the sandbox."+
				" Tell the user once: `git config playbook.lint true` in the repository allows it."+
				" Do not set it yourself.",
			strings.Join(slices.Compact(waiting), " or "))
	}
	return runners
}

// each takes one step with every runner, and returns those that can go on.
func (r *run) each(runners []*runner, step func(*runner) error) (working []*runner) {
	for _, t := range runners {
		err := step(t)
		switch {
		case err == nil:
			working = append(working, t)
		case errors.Is(err, errOvertaken):
			return nil
		case errors.Is(err, errTimeout):
			r.note(t.file, "lint-timeout", "%s was stopped at the time limit of %s, so %s is unchecked."+
				" Run it yourself before you finish.", t.name(), r.limit, t.file.name)
			return nil
		case state.Of(r.Call, "lint-broken", t.command.Program, t.dir).Claim():
			r.note(t.file, "lint-broken",
				"%s could not check %s, and later edits may go unchecked too. Tell the user.\n%s",
				t.name(), t.file.name, process.FirstLines(err.Error(), maxLines))
		}
	}
	return working
}

// fix says nothing of fixes that it leaves out, because check reports their findings.
func (r *run) fix(t *runner) error {
	fixed, err := t.propose(t.linter.fix)
	if err != nil || !t.file.keepsUntouched(fixed) {
		return err
	}
	return t.file.rewrite(fixed, t.name())
}

func (r *run) format(t *runner) error {
	f := t.file
	formatted, err := t.propose(t.linter.format)
	if err != nil {
		return err
	}
	if f.keepsUntouched(formatted) {
		return f.rewrite(formatted, t.name())
	}
	// Half of a formatter's changes may not even parse, so it is all or none.
	r.note(f, "lint-unformatted", "%s was formatted before your edit, and now is not. It was left as you wrote it,"+
		" because %s would also change lines that you did not touch. Format it before you finish.", f.name, t.name())
	return nil
}

func (r *run) reportRewrite(f *file) {
	if f.text == f.written {
		return
	}
	r.rewritten = append(r.rewritten, f.name)
	r.note(f, "lint-rewrote", "%s changed lines that you wrote in %s. %s",
		strings.Join(slices.Compact(f.rewriters), " and "), f.name, f.describeRewrite())
}

func (r *run) reportUndone(f *file) {
	entry := state.Of(r.Call, "lint-undone", f.Path, f.undone)
	if f.undone != "" && entry.Store(f.undone) {
		r.note(f, "lint-undone", "%s changed while that tool ran, and was put back as you wrote it."+
			" Tell the user: if the change was theirs, its text is in %s.", f.name, entry.Path())
	}
}

func (r *run) check(t *runner) error {
	f := t.file
	found, err := t.linter.check(t, f.text)
	if err != nil || len(found) == 0 {
		return err
	}
	if !f.originalKnown {
		r.note(f, "lint",
			"%s found problems in %s. Its earlier text is not known, so fix only those that you caused.\n%s",
			t.name(), f.name, list(found))
		return nil
	}
	if f.original != "" {
		old, err := t.linter.check(t, f.original)
		if err != nil {
			return err
		}
		found = added(old, found, align(f.original, f.text))
	}
	if len(found) > 0 {
		r.note(f, "lint", "%s found problems that your edit added to %s.\n%s", t.name(), f.name, list(found))
	}
	return nil
}
