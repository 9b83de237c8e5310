package gitguard

import (
	"cmp"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
	"playbook/internal/git"
)

func (g *guard) stash(cmd *shell.Command, args []shell.Word) *hooks.Verdict {
	flags, state := shell.ParseFlags(args, "-m --message"), g.tree(cmd)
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
			state.stashed, state.restored, state.stashedUntracked = true, false, flags.Has("-u --include-untracked -a --all")
		}
	}
	return nil
}

func (g *guard) dropStash(cmd *shell.Command) *hooks.Verdict {
	if stash, known := g.ask(cmd, "for-each-ref", "refs/stash"); known && stash == "" && !g.tree(cmd).stashGrew {
		return nil
	}
	return shell.Deny("stash-drop", "Stopped dropping a stash: it may hold the only copy of someone's work. Leave it, or use `git stash pop`, which drops it only once it has applied.")
}

func (g *guard) deleteRefs(cmd *shell.Command, name string, args []shell.Word) *hooks.Verdict {
	flags := shell.ParseFlags(args, "")
	branches := flags.Operands
	switch {
	case name == "reflog" && flags.Operand(0) == "delete" && strings.Contains(flags.Operand(1), "stash"):
		return g.dropStash(cmd)
	case name == "reflog":
		if flags.Operand(0) == "expire" && shell.Among(flags.Value("--expire --expire-unreachable"), "now all") && !flags.Has("-n --dry-run") {
			return shell.Ask("reflog-expire", "Expiring the reflog removes the way back to dropped commits and stashes, so it needs the user's approval. Git expires old entries by itself.")
		}
		return nil
	case name == "branch" && flags.Has("-m -M --move") && len(branches) == 1:
		g.tree(cmd).branch = flags.Operand(0)
		return nil
	case name == "branch" && len(flags.Options) == 0 && len(branches) > 0:
		g.tree(cmd).bare = append(g.tree(cmd).bare, flags.Operand(0))
		return nil
	case name == "update-ref" && flags.Has("-d") && flags.Operand(0) == "refs/stash":
		return g.dropStash(cmd)
	case name == "update-ref" && flags.Has("-d") && strings.HasPrefix(flags.Operand(0), "refs/heads/"):
		branches = []shell.Word{{Text: strings.TrimPrefix(flags.Operand(0), "refs/heads/")}}
	case name != "branch" || flags.Has("-r --remotes") || !flags.Has("-D") && (!flags.Has("-d --d[elete]") || !flags.Has("-f --forc[e]")):
		return nil
	}
	for _, branch := range branches {
		if !g.isKnownMerged(cmd, branch) && g.holdsOnlyCopy(cmd, branch.Text, branches) {
			return shell.Deny("branch-delete", "Stopped force-deleting the branch %.80s: it may hold commits that are on no other branch."+
				" Use `git branch -d`, which deletes only merged branches, or keep it with `git branch -m NAME archive/NAME`.", branch.Text)
		}
	}
	return nil
}

// isKnownMerged reports whether the command line itself shows that a branch has no commits of its own.
func (g *guard) isKnownMerged(cmd *shell.Command, branch shell.Word) bool {
	if lister := shell.Origin(branch.From); lister != nil {
		return lister.Is("git") && lister.HasArgs("--merged")
	}
	if !slices.Contains(g.tree(cmd).bare, branch.Text) {
		return false
	}
	existing, known := g.ask(cmd, "for-each-ref", "refs/heads/"+branch.Text)
	return known && existing == ""
}

// holdsOnlyCopy reports whether a branch has commits that only the doomed branches reach. One that cannot be found may.
func (g *guard) holdsOnlyCopy(cmd *shell.Command, branch string, doomed []shell.Word) bool {
	args := []string{"rev-list", "--max-count=1", "refs/heads/" + branch, "--not"}
	for _, other := range doomed {
		args = append(args, "--exclude="+other.Text)
	}
	commits, known := g.ask(cmd, append(args, "--branches", "--remotes", "--tags", "--")...)
	return !known || commits != ""
}

func (g *guard) worktree(cmd *shell.Command, args []shell.Word) *hooks.Verdict {
	flags := shell.ParseFlags(args, "-b -B --reason")
	if len(flags.Operands) < 2 {
		return nil
	}
	inside := &shell.Command{Dir: cmd.Path(flags.Operands[1])}
	if flags.Operand(0) == "add" {
		g.noteFresh(inside.Dir, cmp.Or(flags.Value("-b -B"), flags.Operand(2)))
	}
	if _, exists := git.At(inside.Dir); !exists || flags.Operand(0) != "remove" || !flags.Has("-f --f[orce]") {
		return nil
	}
	if status, known := g.ask(inside, "status", "--porcelain"); known && status == "" {
		return nil
	}
	return shell.Deny("worktree-remove", "Stopped force-removing a worktree that has uncommitted work. Commit or stash it there, then remove the worktree without --force.")
}
