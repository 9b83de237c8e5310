package gitguard

import (
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
)

func (g *guard) stash(cmd *shell.Command, args []shell.Word) *hooks.Verdict {
	flags := shell.ParseFlags(args, "-m --message")
	state := g.tree(cmd)
	switch verb := flags.Operand(0); verb {
	case "drop", "clear":
		return g.dropStash(cmd)
	case "branch":
		state.switchTo(flags.Operand(1))
		state.restored = true
	case "pop", "apply":
		state.restored = true
	case "", "push", "save":
		state.stashGrew = true
		if !flags.Has("-k --keep-index -p --patch -S --staged") && (verb == "save" || len(flags.Operands) <= 1) {
			state.stashed = true
			state.restored = false
			state.stashedUntracked = flags.Has("-u --include-untracked -a --all")
		}
	}
	return nil
}

func (g *guard) dropStash(cmd *shell.Command) *hooks.Verdict {
	if stash, known := g.ask(cmd, "for-each-ref", "refs/stash"); known && stash == "" && !g.tree(cmd).stashGrew {
		return nil
	}
	return judge.Deny("stash-drop", "Stopped dropping a stash: it may hold the only copy of someone's work."+
		" Leave it, or use `git stash pop`, which drops it only once it has applied.")
}

func (g *guard) reflog(cmd *shell.Command, args []shell.Word) *hooks.Verdict {
	flags := shell.ParseFlags(args, "")
	if flags.Operand(0) == "delete" && strings.Contains(flags.Operand(1), "stash") {
		return g.dropStash(cmd)
	}
	expiresAll := shell.Among(flags.Value("--expire --expire-unreachable"), "now all")
	if flags.Operand(0) == "expire" && expiresAll && !flags.Has("-n --dry-run") {
		return judge.Ask("reflog-expire", "Expiring the reflog removes the way back to dropped commits and stashes, so"+
			" it needs the user's approval. Git expires old entries by itself.")
	}
	return nil
}

func (g *guard) updateRef(cmd *shell.Command, args []shell.Word) *hooks.Verdict {
	flags := shell.ParseFlags(args, "")
	if flags.Has("-d") && flags.Operand(0) == "refs/stash" {
		return g.dropStash(cmd)
	}
	if branch, ok := strings.CutPrefix(flags.Operand(0), "refs/heads/"); ok && flags.Has("-d") {
		return g.deleteBranches(cmd, shell.Words(branch))
	}
	return nil
}

func (g *guard) branch(cmd *shell.Command, args []shell.Word) *hooks.Verdict {
	flags := shell.ParseFlags(args, "")
	state := g.tree(cmd)
	forcesDelete := flags.Has("-D") || flags.Has("-d --d[elete]") && flags.Has("-f --forc[e]")
	switch {
	case flags.Has("-m -M --move") && len(flags.Operands) == 1:
		state.branch = flags.Operand(0)
	case len(flags.Options) == 0 && len(flags.Operands) > 0:
		state.emptyBranches = append(state.emptyBranches, flags.Operand(0))
	case forcesDelete && !flags.Has("-r --remotes"):
		return g.deleteBranches(cmd, flags.Operands)
	}
	return nil
}

func (g *guard) deleteBranches(cmd *shell.Command, branches []shell.Word) *hooks.Verdict {
	for _, branch := range branches {
		if !g.isKnownMerged(cmd, branch) && g.holdsOnlyCopy(cmd, branch.Text, branches) {
			return judge.Deny("branch-delete", "Stopped force-deleting the branch %.80s:"+
				" it may hold commits that are on no other branch. Use `git branch -d`, which deletes only merged"+
				" branches, or keep it with `git branch -m NAME archive/NAME`.", branch.Text)
		}
	}
	return nil
}

// isKnownMerged reports whether the command line itself shows that a branch has no commits of its own.
func (g *guard) isKnownMerged(cmd *shell.Command, branch shell.Word) bool {
	if lister := shell.Origin(branch.From); lister != nil {
		return lister.Is("git") && lister.HasArgs("--merged")
	}
	if !slices.Contains(g.tree(cmd).emptyBranches, branch.Text) {
		return false
	}
	existing, known := g.ask(cmd, "for-each-ref", "refs/heads/"+branch.Text)
	return known && existing == ""
}

// holdsOnlyCopy reports whether a branch has commits that only the doomed branches reach, or cannot be found.
func (g *guard) holdsOnlyCopy(cmd *shell.Command, branch string, doomed []shell.Word) bool {
	args := []string{"rev-list", "--max-count=1", "refs/heads/" + branch, "--not"}
	for _, other := range doomed {
		args = append(args, "--exclude="+other.Text)
	}
	commits, known := g.ask(cmd, append(args, "--branches", "--remotes", "--tags", "--")...)
	return !known || commits != ""
}
