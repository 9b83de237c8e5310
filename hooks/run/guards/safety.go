package guards

import (
	"strings"

	"playbook/hooks"
	"playbook/hooks/safety/destructive"
	"playbook/hooks/safety/gitguard"
	"playbook/hooks/safety/secrets"
	"playbook/hooks/safety/tamper"
	"playbook/hooks/safety/teamrules"
	"playbook/hooks/shell"
	"playbook/internal/credential"
)

func safety() []hooks.Guard {
	dangerous := []string{"CLAUDE_ALLOW_DANGEROUS"}
	return []hooks.Guard{
		{Name: "git", Check: beforeTool(gitguard.Check), OffWith: dangerous,
			Summary: "Stops force pushes, pushes to protected branches and the loss of uncommitted work"},
		{Name: "destructive", Check: beforeTool(destructive.Check), OffWith: dangerous,
			Summary: "Stops wiping the project, the home folder, the system or a disk"},
		{Name: "secrets", Check: beforeTool(secrets.Check),
			Summary: "Stops reading, printing, uploading or committing secrets"},
		{Name: "commands", Check: beforeTool(teamrules.Check),
			Summary: "Stops the commands that the team's own rules name"},
		{Name: "tamper", Check: beforeTool(tamper.Check),
			Summary: "Asks before an agent switches off or changes the guards"},
	}
}

// beforeTool runs a check before tool calls only, and cleans the parts of a command that its verdicts quote.
func beforeTool(check func(*hooks.Call) []hooks.Verdict) func(*hooks.Call) []hooks.Verdict {
	return func(call *hooks.Call) []hooks.Verdict {
		if call.Moment != hooks.BeforeTool {
			return nil
		}
		verdicts := check(call)
		for i, verdict := range verdicts {
			verdicts[i].Message = credential.Mask(strings.ReplaceAll(verdict.Message, shell.Unknown, "…"))
			verdicts[i].File = credential.Mask(verdict.File)
		}
		return verdicts
	}
}
