// Package tamper asks the user before an agent switches off, removes or reconfigures the guards.
package tamper

import (
	"cmp"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
)

// Check judges a tool call.
func Check(call *hooks.Call) []hooks.Verdict {
	for _, edit := range call.Edits {
		if verdict := checkEdit(call, edit); verdict != nil {
			verdict.File = edit.Path
			return []hooks.Verdict{*verdict}
		}
	}
	noHooks := false
	return shell.Judge(call, func(cmd *shell.Command) *hooks.Verdict {
		noHooks = noHooks || slices.ContainsFunc(cmd.Env, func(a shell.Assignment) bool { return a.Name == "PLAYBOOK_NO_HOOKS" })
		return cmp.Or(checkPlaybook(cmd, noHooks), checkGitConfig(cmd), checkChanges(call, cmd))
	})
}

func ask(rule, what string) *hooks.Verdict {
	return shell.Ask(rule, "%s changes the limits that the user set, so it needs their approval. If a guard is in your way, follow its advice, or tell the user what it stopped.", what)
}

func checkPlaybook(cmd *shell.Command, noHooks bool) *hooks.Verdict {
	if !cmd.Is("playbook") {
		return nil
	}
	flags := shell.ParseFlags(cmd.Args, "--from --ref --harness --only --skip --for")
	lists := func(option, parts string) bool {
		named := strings.Split(strings.Join(shell.Texts(flags.Values(option)), ","), ",")
		return slices.ContainsFunc(named, func(part string) bool { return shell.Among(strings.TrimSpace(part), parts+" "+shell.Unknown) })
	}
	switch verb := flags.Operand(0); {
	case flags.Has("-n --dry-run"):
	case verb == "guard" && flags.Operand(1) == "off":
		return ask("guard-off", "Switching a guard off")
	case verb == "uninstall":
		return ask("uninstall", "Uninstalling playbook")
	case verb == "restore" && !flags.Has("--list"):
		return ask("restore", "Restoring a backup can take the guards out. That")
	case verb != "install" && verb != "sync":
	case noHooks, lists("--skip", "guards"), flags.Has("--only") && !lists("--only", "guards all"):
		return ask("uninstall", "Installing without the guards")
	case flags.Has("--harness") && !flags.Has("--project") && !lists("--harness", "all"):
		return ask("uninstall", "Choosing harnesses takes the guards out of the others. That")
	}
	return nil
}

func checkGitConfig(cmd *shell.Command) *hooks.Verdict {
	_, name, args := cmd.Git()
	if name != "config" {
		return nil
	}
	flags := shell.ParseFlags(args, "-f --file --type --default --comment")
	if flags.Has("--get --get-all --get-regexp -l --list") || shell.Among(flags.Operand(0), "get list") {
		return nil
	}
	if len(flags.Operands) < 2 && !flags.Has("--unset[-all] --remove-section") {
		return nil
	}
	for _, operand := range flags.Operands[:min(2, len(flags.Operands))] {
		key := strings.ToLower(operand.Text)
		if strings.HasPrefix(key, "playbook.") || key == "playbook" && cmd.HasArgs("*-section") {
			return ask("git-config", "Setting playbook.* in git's configuration")
		}
		if strings.Contains(key, ".") && !cmd.HasArgs("*rename-section") {
			break // the key; what follows is its value
		}
	}
	return nil
}
