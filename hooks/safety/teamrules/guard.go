// Package teamrules stops the commands that [[guards.commands.rules]] or a deny rule of [permissions] names.
package teamrules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
)

// Check judges a tool call.
func Check(call *hooks.Call) []hooks.Verdict { return append(checkRules(call), checkDenied(call)...) }

func checkRules(call *hooks.Call) []hooks.Verdict {
	rules := call.Policy.Guards.Commands.Rules
	if len(rules) == 0 {
		return nil
	}
	return shell.Judge(call, func(cmd *shell.Command) (verdict *hooks.Verdict) {
		for _, rule := range rules {
			// "terraform apply" as the program means what it says.
			words := slices.Concat(strings.Fields(rule.Program), rule.Args)
			matches := func(cmd *shell.Command) bool {
				return shell.Match(path.Base(words[0]), cmd.Program) && cmd.HasArgs(words[1:]...) &&
					!slices.ContainsFunc(rule.Unless, func(arg string) bool { return cmd.HasArgs(strings.Fields(arg)...) })
			}
			if strings.TrimSpace(rule.Program) == "" || !matches(cmd) && !slices.ContainsFunc(cmd.Wrappers, matches) {
				continue
			}
			name, reason := strings.Join(words, " "), cmp.Or(rule.Message, "Tell the user what you wanted to run, and why.")
			if !rule.Ask {
				return shell.Deny(name, "Stopped `%s` by a rule of this team. %s", name, reason)
			}
			verdict = shell.Ask(name, "`%s` needs the user's approval by a rule of this team. %s", name, reason)
		}
		return verdict
	})
}
