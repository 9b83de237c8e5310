// Package judge holds what the safety guards share: going through a command line, and making verdicts.
package judge

import (
	"fmt"
	"slices"

	"playbook/hooks"
	"playbook/hooks/shell"
	"playbook/internal/credential"
)

// Commands applies check to each command of the call, up to the first denial, and keeps one verdict per rule.
// A command line that cannot be analysed is refused, by the first guard that looks.
func Commands(call *hooks.Call, check func(*shell.Command) *hooks.Verdict) (verdicts []hooks.Verdict) {
	script := shell.Of(call)
	for _, cmd := range script.Commands {
		if script.TimedOut() {
			break
		}
		if cmd.WantsHelp() {
			continue
		}
		verdict := check(cmd)
		if verdict == nil || isRepeat(verdict, verdicts) {
			continue
		}
		verdicts = append(verdicts, *verdict)
		if verdict.Decision == hooks.Deny {
			break
		}
	}
	if script.Err != nil {
		verdicts = append(verdicts, refuseOnce(call, script.Err)...)
	}
	return verdicts
}

func isRepeat(verdict *hooks.Verdict, earlier []hooks.Verdict) bool {
	return slices.ContainsFunc(earlier, func(other hooks.Verdict) bool {
		return other.Rule == verdict.Rule && other.Decision >= verdict.Decision
	})
}

// refuseOnce gives the verdict on a line that cannot be analysed to the first guard that asks, and none to the rest.
func refuseOnce(call *hooks.Call, reason error) (verdicts []hooks.Verdict) {
	type refusal struct{}
	hooks.Once(call, func() refusal {
		verdicts = List(Deny("too-complex", "Stopped because %v."+
			" Split it into smaller commands, and write large files with the file tool.", reason))
		return refusal{}
	})
	return verdicts
}

// List returns a verdict, which is nil for a pass, in the form that a guard returns.
func List(verdict *hooks.Verdict) []hooks.Verdict {
	if verdict == nil {
		return nil
	}
	return []hooks.Verdict{*verdict}
}

// Deny builds a denial.
func Deny(rule, format string, args ...any) *hooks.Verdict {
	return &hooks.Verdict{Decision: hooks.Deny, Rule: rule, Message: fmt.Sprintf(format, masked(args)...)}
}

// Ask builds a request for the user's approval.
func Ask(rule, format string, args ...any) *hooks.Verdict {
	return &hooks.Verdict{Decision: hooks.Ask, Rule: rule, Message: fmt.Sprintf(format, masked(args)...)}
}

// masked hides credentials before a verb such as %.80s can cut one too short to be recognised.
func masked(args []any) []any {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = credential.Mask(text)
		}
	}
	return args
}
