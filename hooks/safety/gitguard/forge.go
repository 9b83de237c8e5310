package gitguard

import (
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
)

// checkForge judges merges and deletions made through a forge's own client or its API.
func checkForge(cmd *shell.Command) *hooks.Verdict {
	if !cmd.Is("gh glab tea az curl") {
		return nil
	}
	flags := shell.ParseFlags(cmd.Args, "-R --repo -X --method --request -H --header -f -F --field --raw-field -d --data -q --jq -b --body -t --title")
	verb := flags.Operand(0) + "/" + flags.Operand(1)
	switch {
	case cmd.Is("curl") || flags.Operand(0) == "api":
		return checkAPI(cmd, flags)
	case shell.Among(verb, "pr/merge pulls/merge mr/merge mr/accept") && !flags.Has("--disable-auto"):
		return merge()
	case cmd.Is("az"):
		if cmd.HasArgs("repos", "pr", "--status=completed") || cmd.HasArgs("repos", "pr", "--auto-complete=true") {
			return merge()
		}
	case verb == "pr/close" && cmd.HasArgs("--delete-branch"), verb == "pr/close" && cmd.HasArgs("-d"), verb == "release/delete" && flags.Has("--cleanup-tag"):
		return remoteDelete()
	case verb == "repo/delete":
		return repoDelete()
	case verb == "repo/sync" && flags.Has("--force"):
		return forcedRef()
	}
	return nil
}

func checkAPI(cmd *shell.Command, flags shell.Flags) *hooks.Verdict {
	method, fields := strings.ToUpper(flags.Value("-X --method --request")), shell.Texts(flags.Values("-f -F --field --raw-field -d --data"))
	if method == "" && len(fields) > 0 {
		method = "POST"
	}
	calls := func(pattern string) bool {
		return slices.ContainsFunc(flags.Operands, func(operand shell.Word) bool { return shell.Match(pattern, operand.Text) })
	}
	body := strings.Join(fields, " ") + cmd.Stdin().Text
	switch {
	case method == "PUT" && (calls("*/pulls/*/merge") || calls("*/merge_requests/*/merge")), method == "POST" && calls("*repos/*/merges"),
		calls("*graphql") && (strings.Contains(body, "mergePullRequest") || strings.Contains(body, "enablePullRequestAutoMerge")):
		return merge()
	case method == "DELETE" && calls("*repos/*/git/refs/*"), calls("*graphql") && strings.Contains(body, "deleteRef"):
		return remoteDelete()
	case method == "PATCH" && calls("*repos/*/git/refs/*") && shell.Match("*force*true*", body):
		return forcedRef()
	case method == "DELETE" && cmd.Is("gh") && calls("*repos/*/*") && !calls("*repos/*/*/*"):
		return repoDelete()
	}
	return nil
}

func merge() *hooks.Verdict {
	return shell.Ask("pr-merge", "Merging a pull request changes the shared branch, so it needs the user's approval. Otherwise leave it open, and tell the user that it is ready.")
}

func repoDelete() *hooks.Verdict {
	return shell.Ask("repo-delete", "Deleting a hosted repository removes it for everyone, so it needs the user's approval. Otherwise leave it, or archive it.")
}

func forcedRef() *hooks.Verdict {
	return shell.Deny("force-push", "Stopped a forced update of a branch: it can overwrite commits that others have pushed. Run it without force, or merge the changes.")
}
