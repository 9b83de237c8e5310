package destructive

import (
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
)

func checkDownload(cmd *shell.Command) *hooks.Verdict {
	runsUnseenCode := cmd.Runs != nil && strings.Trim(cmd.Runs.Text, " \n"+shell.Unknown) == ""
	if !runsUnseenCode || !isDownloaded(cmd.Runs.From, map[*shell.Command]bool{}) {
		return nil
	}
	isInterpreter := cmd.Is(shell.Shells+" eval source . "+shell.Unknown) || cmd.Language() != ""
	isScript := shell.MatchAny(cmd.Program, "*.sh", "*.bash", "*.py", "*install*", "setup*", "bootstrap*", "get[-_]*")
	if !isInterpreter && !isScript {
		return nil // a downloaded binary, run like any other installed program
	}
	return judge.Ask("run-download", "Running a download unread gives its author control of this machine, so it needs"+
		" the user's approval. Otherwise save it to a file and read it first, or use the package manager.")
}

func isDownloaded(from []*shell.Command, seen map[*shell.Command]bool) bool {
	return slices.ContainsFunc(from, func(cmd *shell.Command) bool {
		if seen[cmd] {
			return false
		}
		seen[cmd] = true
		downloads := cmd.Is(shell.Downloads) || cmd.Is("gh") && cmd.HasArgs("api")
		echoesDownload := cmd.Is("echo printf") && isDownloaded(cmd.LastArg().From, seen)
		return downloads || echoesDownload || isDownloaded(cmd.In.From, seen)
	})
}
