package destructive

import (
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
)

func checkDownload(cmd *shell.Command) *hooks.Verdict {
	if cmd.Runs == nil || strings.Trim(cmd.Runs.Text, " \n"+shell.Unknown) != "" || !isDownloaded(cmd.Runs.From, map[*shell.Command]bool{}) {
		return nil
	}
	if !cmd.Is(shell.Shells+" eval source . "+shell.Unknown) && cmd.Language() == "" && !isScriptName(cmd.Program) {
		return nil // a downloaded binary, run like any other installed program
	}
	return shell.Ask("run-download", "Running a download unread gives its author control of this machine, so it needs the user's approval."+
		" Otherwise save it to a file and read it first, or use the package manager.")
}

func isDownloaded(from []*shell.Command, seen map[*shell.Command]bool) bool {
	return slices.ContainsFunc(from, func(cmd *shell.Command) bool {
		if seen[cmd] {
			return false
		}
		seen[cmd] = true
		return cmd.Is(shell.Downloads) || cmd.Is("gh") && cmd.HasArgs("api") || isDownloaded(cmd.In.From, seen) ||
			cmd.Is("echo printf") && len(cmd.Args) > 0 && isDownloaded(cmd.Args[len(cmd.Args)-1].From, seen)
	})
}

func isScriptName(name string) bool {
	return slices.ContainsFunc([]string{"*.sh", "*.bash", "*.py", "*install*", "setup*", "bootstrap*", "get[-_]*"}, func(pattern string) bool { return shell.Match(pattern, name) })
}
