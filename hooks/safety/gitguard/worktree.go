package gitguard

import (
	"cmp"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
	"playbook/internal/git"
)

// discardWorktree judges a harness's own tool, which removes the session's worktree together with its branch.
func (g *guard) discardWorktree() *hooks.Verdict {
	if !g.worktreeHoldsWork() {
		return nil
	}
	return judge.Deny("worktree-remove", "Stopped discarding a worktree that may have uncommitted work, or commits"+
		" that are on no other branch. Keep the worktree, or commit and merge its work before you remove it.")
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
	return judge.Deny("worktree-remove", "Stopped force-removing a worktree that has uncommitted work."+
		" Commit or stash it there, then remove the worktree without --force.")
}
