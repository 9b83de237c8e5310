// Package tamper asks the user before an agent switches off, removes or reconfigures the guards.
package tamper

import (
	"cmp"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
)

// Check judges a tool call.
func Check(call *hooks.Call) []hooks.Verdict {
	for _, edit := range call.Edits {
		if verdict := checkEdit(call, edit); verdict != nil {
			verdict.File = edit.Path
			return judge.List(verdict)
		}
	}
	noHooks := false
	var exported []shell.Assignment
	return judge.Commands(call, func(cmd *shell.Command) *hooks.Verdict {
		noHooks = noHooks || slices.ContainsFunc(cmd.Env, setsNoHooks)
		if cmd.Is("export") {
			exported = append(exported, cmd.Env...)
		}
		return cmp.Or(
			checkInteractive(call, cmd), checkPlaybook(call, cmd, noHooks), checkHarness(call, cmd, exported),
			checkGitConfig(cmd), checkChanges(call, cmd),
		)
	})
}

// setsNoHooks reports whether a variable makes an install leave out the guards.
func setsNoHooks(variable shell.Assignment) bool {
	value := strings.ToLower(variable.Value.Text)
	return variable.Name == "PLAYBOOK_NO_HOOKS" && value != "" && !shell.Among(value, "0 false")
}

func ask(rule, what string) *hooks.Verdict {
	return judge.Ask(rule, "%s changes the limits that the user set, so it needs their approval."+
		" If a guard is in your way, follow its advice, or tell the user what it stopped.", what)
}

func checkPlaybook(call *hooks.Call, cmd *shell.Command, noHooks bool) *hooks.Verdict {
	if !cmd.Is("playbook") {
		return nil
	}
	flags := shell.ParseFlags(cmd.Args, "--from --ref --harness --only --skip --for --name --apply --permission-mode")
	if flags.Has("-n --dry-run") && shell.Among(cmp.Or(flags.Value("--dry-run"), "true"), "true 1") {
		return nil
	}
	switch verb := flags.Operand(0); {
	case verb == "guard" && flags.Operand(1) == "off":
		return ask("guard-off", "Switching a guard off")
	case verb == "uninstall":
		return ask("uninstall", "Uninstalling playbook")
	case verb == "restore":
		return ask("restore", "Restoring a backup can take the guards out. That")
	case verb == "install", verb == "sync":
		return checkInstall(call, flags, noHooks)
	case verb == "automation" && flags.Value("--permission-mode") == "full":
		return ask("automation", "Running an agent on a timer with full permissions")
	case verb == "init", verb == "adopt":
		return checkPath(call, cmd.Path(shell.Word{Text: flags.Operand(1)}), false)
	case verb == "export":
		return checkPath(call, cmd.Path(shell.Word{Text: flags.Operand(2)}), false)
	}
	return nil
}

func checkInstall(call *hooks.Call, flags shell.Flags, noHooks bool) *hooks.Verdict {
	lists := func(option, parts string) bool {
		named := strings.Split(strings.ToLower(shell.Joined(flags.Values(option), ",")), ",")
		isListed := func(part string) bool { return shell.Among(strings.Trim(part, ` "`), parts) }
		return slices.ContainsFunc(named, isListed)
	}
	switch {
	case noHooks, lists("--skip", "guards "+shell.Unknown), flags.Has("--only") && !lists("--only", "guards all"):
		return ask("uninstall", "Installing without the guards")
	case flags.Has("--harness") && !lists("--harness", "all"):
		return ask("uninstall", "Choosing harnesses takes the guards out of the others. That")
	case flags.Has("--from --ref") || len(flags.Operands) > 1:
		return ask("other-rules", "Another rules repo, commit or profile brings its own guard settings. That")
	case flags.Has("-y --yes"), slices.ContainsFunc(controls(call).Consents, flags.Has):
		return ask("consent", "Accepting new scripts and settings in the user's place")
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
