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
		{Name: "git", Summary: "Stops force pushes, pushes to protected branches and the loss of uncommitted work", OffWith: dangerous, Check: beforeTool(gitguard.Check)},
		{Name: "destructive", Summary: "Stops wiping the project, the home folder, the system or a disk", OffWith: dangerous, Check: beforeTool(destructive.Check)},
		{Name: "secrets", Summary: "Stops reading, printing, uploading or committing secrets", Check: beforeTool(secrets.Check)},
		{Name: "commands", Summary: "Stops the commands that the team's own rules name", Check: beforeTool(teamrules.Check)},
		{Name: "tamper", Summary: "Asks before an agent switches off or changes the guards", Check: beforeTool(tamper.Check)},
	}
}

// beforeTool runs a check before tool calls only, and cleans the parts of a command that its messages quote.
func beforeTool(check func(*hooks.Call) []hooks.Verdict) func(*hooks.Call) []hooks.Verdict {
	return func(call *hooks.Call) []hooks.Verdict {
		if call.Moment != hooks.BeforeTool {
			return nil
		}
		verdicts := check(call)
		for i, verdict := range verdicts {
			verdicts[i].Message = credential.Mask(strings.ReplaceAll(verdict.Message, shell.Unknown, "…"))
		}
		return verdicts
	}
}
