package gitguard

import (
	"playbook/hooks"
	"playbook/hooks/shell"
	"playbook/internal/git"
)

// discardWorktree judges a harness's own tool, which removes the session's worktree together with its branch.
func (g *guard) discardWorktree() []hooks.Verdict {
	if !g.worktreeHoldsWork() {
		return nil
	}
	const message = "Stopped discarding a worktree that may have uncommitted work, or commits that are on no other" +
		" branch. Keep the worktree, or commit and merge its work before you remove it."
	return []hooks.Verdict{*shell.Deny("worktree-remove", message)}
}

func (g *guard) worktreeHoldsWork() bool {
	found, _ := git.Find(g.call.Dir)
	if found.GitDir == found.CommonDir {
		return true // The agent has left the worktree's folder, so there is no telling which one is meant.
	}
	inside := &shell.Command{Dir: found.Root}
	status, known := g.ask(inside, "status", "--porcelain")
	if !known || status != "" {
		return true
	}
	branch, _ := g.ask(inside, "branch", "--show-current") // With none, the commits count as lost.
	return g.holdsOnlyCopy(inside, branch, shell.Words(branch))
}
