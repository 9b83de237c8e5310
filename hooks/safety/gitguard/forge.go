package gitguard

import (
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
)

// checkForge judges merges and deletions made through the client or the API of a host such as GitHub.
func checkForge(cmd *shell.Command) *hooks.Verdict {
	if !cmd.Is("gh glab tea az curl") {
		return nil
	}
	const valued = `-R --repo -X --method --request -H --header -f -F --field --raw-field -d --data -q --jq
		-b --body -t --title`
	flags := shell.ParseFlags(cmd.Args, valued)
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
	case verb == "pr/close" && (cmd.HasArgs("--delete-branch") || cmd.HasArgs("-d")),
		verb == "release/delete" && flags.Has("--cleanup-tag"):
		return remoteDelete()
	case verb == "repo/delete":
		return repoDelete()
	case verb == "repo/sync" && flags.Has("--force"):
		return forcedRef()
	}
	return nil
}

func checkAPI(cmd *shell.Command, flags shell.Flags) *hooks.Verdict {
	method := strings.ToUpper(flags.Value("-X --method --request"))
	fields := flags.Values("-f -F --field --raw-field -d --data")
	if method == "" && len(fields) > 0 {
		method = "POST"
	}
	calls := func(patterns ...string) bool {
		matches := func(url shell.Word) bool { return shell.MatchAny(url.Text, patterns...) }
		return slices.ContainsFunc(flags.Operands, matches)
	}
	body := shell.Joined(fields, " ") + cmd.Stdin().Text
	mutates := func(name string) bool { return calls("*graphql") && strings.Contains(body, name) }
	switch {
	case method == "PUT" && calls("*/pulls/*/merge", "*/merge_requests/*/merge"),
		method == "POST" && calls("*repos/*/merges"),
		mutates("mergePullRequest"), mutates("enablePullRequestAutoMerge"):
		return merge()
	case method == "DELETE" && calls("*repos/*/git/refs/*"), mutates("deleteRef"):
		return remoteDelete()
	case method == "PATCH" && calls("*repos/*/git/refs/*") && shell.Match("*force*true*", body):
		return forcedRef()
	case method == "DELETE" && cmd.Is("gh"):
		if calls("*repos/*/*") && !calls("*repos/*/*/*") {
			return repoDelete()
		}
	}
	return nil
}

func merge() *hooks.Verdict {
	return judge.Ask("pr-merge", "Merging a pull request changes the shared branch, so it needs the user's approval."+
		" Otherwise leave it open, and tell the user that it is ready.")
}

func repoDelete() *hooks.Verdict {
	return judge.Ask("repo-delete", "Deleting a hosted repository removes it for everyone, so it needs the user's"+
		" approval. Otherwise leave it, or archive it.")
}

func forcedRef() *hooks.Verdict {
	return judge.Deny("force-push", "Stopped a forced update of a branch:"+
		" it can overwrite commits that others have pushed. Run it without force, or merge the changes.")
}
