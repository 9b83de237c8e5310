package tamper

import (
	"slices"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
)

// checkHarness judges a harness's own program, which can change its settings or start an agent without the guards.
func checkHarness(call *hooks.Call, cmd *shell.Command, exported []shell.Assignment) *hooks.Verdict {
	for _, harness := range call.AllControls() {
		if !cmd.Is(harness.Programs) {
			continue
		}
		if harness.TurnsOff != nil && harness.TurnsOff(shell.Texts(cmd.Args)) {
			return ask("guard-off", "Switching the guards off through "+cmd.Program)
		}
		setsSwitch := func(variable shell.Assignment) bool {
			name := variable.Name
			return variable.Value.Text != "" && (hooks.IsSwitch(name) || slices.Contains(harness.OffWith, name))
		}
		if slices.ContainsFunc(slices.Concat(exported, cmd.Env), setsSwitch) {
			return ask("guard-off", "Starting "+cmd.Program+" with guards switched off")
		}
	}
	return nil
}

// checkInteractive stops a shell whose commands the guards would never see.
func checkInteractive(call *hooks.Call, cmd *shell.Command) *hooks.Verdict {
	if !call.TypesUnseen || !cmd.IsInteractiveShell() {
		return nil
	}
	return judge.Deny("interactive-shell", "Stopped an interactive shell: the guards cannot see what is typed into it."+
		" Pass each command directly instead, as in `cd DIR && COMMAND`, `bash -c 'COMMAND'` or `ssh HOST COMMAND`.")
}
