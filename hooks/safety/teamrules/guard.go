// Package teamrules stops the commands that [[guards.commands.rules]] or a deny rule of [permissions] names.
package teamrules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
)

// Check judges a tool call.
func Check(call *hooks.Call) []hooks.Verdict { return append(checkRules(call), checkDenied(call)...) }

func checkRules(call *hooks.Call) []hooks.Verdict {
	rules := call.Policy.Guards.Commands.Rules
	if len(rules) == 0 {
		return nil
	}
	return judge.Commands(call, func(cmd *shell.Command) (verdict *hooks.Verdict) {
		for _, rule := range rules {
			if strings.TrimSpace(rule.Program) == "" {
				continue
			}
			// "terraform apply" as the program means what it says.
			words := slices.Concat(strings.Fields(rule.Program), rule.Args)
			matches := func(cmd *shell.Command) bool {
				exempts := func(args string) bool { return cmd.HasArgs(strings.Fields(args)...) }
				return shell.Match(path.Base(words[0]), cmd.Program) && cmd.HasArgs(words[1:]...) &&
					!slices.ContainsFunc(rule.Unless, exempts)
			}
			if !matches(cmd) && !slices.ContainsFunc(cmd.Wrappers, matches) {
				continue
			}
			name := strings.Join(words, " ")
			reason := cmp.Or(rule.Message, "Tell the user what you wanted to run, and why.")
			if !rule.Ask {
				return judge.Deny(name, "Stopped `%s` by a rule of this team. %s", name, reason)
			}
			verdict = judge.Ask(name, "`%s` needs the user's approval by a rule of this team. %s", name, reason)
		}
		return verdict
	})
}
