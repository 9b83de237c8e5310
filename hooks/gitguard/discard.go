package gitguard

import (
	"os"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/repo"
	"playbook/hooks/shell"
)

const stashFirst = "Run `git stash` first so that they can be recovered, or restore only the files that you changed, by name."

// hasChanges reports whether tracked files have uncommitted content: any, or only what is not staged either.
func (g *guard) hasChanges(cmd *shell.Command, unstagedOnly bool, paths ...string) bool {
	if state := g.tree(cmd); state.restored || state.stashed {
		return state.restored
	}
	status, known := g.ask(cmd, append([]string{"status", "--porcelain", "--untracked-files=no", "--"}, paths...)...)
	for line := range strings.Lines(status) {
		if strings.ContainsAny(line[1:2], "MT") || !unstagedOnly && strings.Trim(line[:2], " D") != "" {
			return true
		}
	}
	return !known
}

func (g *guard) reset(cmd *shell.Command, name string, args []shell.Word) *hooks.Verdict {
	flags := shell.ParseFlags(args, "")
	var discards bool
	switch name {
	case "reset":
		discards = flags.Has("--h[ard] --me[rge]")
	case "read-tree":
		discards = flags.Has("--reset") && flags.Has("-u")
	case "checkout-index":
		discards = flags.Has("-f --force") && flags.Has("-a --all")
	case "rm":
		discards = flags.Has("-f --force") && !flags.Has("--cached -n --dry-run") && wholeTree(cmd, flags.Operands) != ""
	}
	if !discards || !g.hasChanges(cmd, false) {
		return nil
	}
	return shell.Deny("hard-reset", "Stopped `git %s`: it would discard uncommitted changes, which may be the user's. %s"+
		" To move the branch and keep them, use `git reset --keep`.", name, stashFirst)
}

func (g *guard) checkout(cmd *shell.Command, name string, args []shell.Word) *hooks.Verdict {
	flags := shell.ParseFlags(args, "-b -B -c -C -s --source --create --force-create --orphan --conflict")
	if flags.Has("-p --patch") || name == "restore" && flags.Has("-S --sta[ged]") && !flags.Has("-W --w[orktree]") {
		return nil
	}
	if scope := wholeTree(cmd, flags.Operands); scope != "" && name != "switch" {
		fromIndex := !flags.Has("-s --so[urce] -S --sta[ged]") && (name == "restore" || len(flags.Operands) == 1)
		if !g.hasChanges(cmd, fromIndex, scope) {
			return nil
		}
		return shell.Deny("discard-tree", "Stopped `git %s` of the whole tree: it would discard uncommitted changes, which may be the user's. %s", name, stashFirst)
	}
	namesFiles := name == "restore" || len(flags.Operands) > 1 || flags.Dashes == 0 && len(flags.Operands) > 0 ||
		name == "checkout" && len(flags.Operands) == 1 && isFile(cmd.Path(flags.Operands[0]))
	if namesFiles {
		return nil
	}
	if branch := flags.Value("-b -B -c -C --create --force-create --orphan"); branch != "" {
		g.tree(cmd).branch = branch
	} else if target := flags.Operand(0); target != "" && target != "HEAD" {
		g.tree(cmd).branch = strings.TrimPrefix(target, "origin/")
	}
	if flags.Has("-f --f[orce] --di[scard-changes]") && g.hasChanges(cmd, false) {
		return shell.Deny("forced-checkout", "Stopped a forced `git %s`: it would discard uncommitted changes, which may be the user's. Drop the force option, or run `git stash` first.", name)
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && !info.IsDir()
}

// wholeTree returns the pathspec for "everything here" or "everything" that the operands amount to, or "".
func wholeTree(cmd *shell.Command, operands []shell.Word) string {
	for _, operand := range operands {
		if shell.Among(operand.Text, ":/ :/* :/. :(top) :(top)*") || listsChanges(shell.Origin(operand.From)) {
			return ":/"
		}
		if shell.Among(operand.Text, ". ./ * ./* **") {
			return "."
		}
		if path := cmd.Path(operand); path != "" && repo.Inside(cmd.Dir, strings.TrimSuffix(path, "/*")) {
			return ":/"
		}
	}
	return ""
}

func listsChanges(lister *shell.Command) bool {
	if lister == nil {
		return false
	}
	_, name, args := lister.Git()
	flags := shell.ParseFlags(args, "")
	return shell.Among(name, "diff ls-files") && !flags.Has("--diff-filter -d --deleted -u") && (len(flags.Operands) == 0 || shell.Among(flags.Operand(0), "HEAD ."))
}

func (g *guard) clean(cmd *shell.Command, args []shell.Word) *hooks.Verdict {
	flags := shell.ParseFlags(args, "-e --e[xclude]")
	global, _, _ := cmd.Git()
	forced := flags.Has("-f --f[orce]") || strings.HasPrefix(strings.ToLower(global.Value("-c")), "clean.requireforce=")
	if !forced || flags.Has("-n --d[ry-run] -i --i[nteractive]") || g.tree(cmd).stashedUntracked && !flags.Has("-x -X") {
		return nil
	}
	preview := []string{"clean", "--dry-run"}
	for _, option := range flags.Options {
		if option.Is("-d -x -X -f") {
			preview = append(preview, option.Name)
		} else if option.Is("-e --e[xclude]") {
			preview = append(preview, "--exclude="+option.Value.Text)
		}
	}
	if doomed, known := g.ask(cmd, slices.Concat(preview, []string{"--"}, shell.Texts(flags.Operands))...); known && doomed == "" {
		return nil
	}
	return shell.Deny("clean", "Stopped `git clean`: it would delete untracked files, which git cannot bring back."+
		" List them with `git clean -n` and remove only those that you made, or set them aside with `git stash -u`.")
}

func (g *guard) stash(cmd *shell.Command, args []shell.Word) *hooks.Verdict {
	flags, state := shell.ParseFlags(args, "-m --message"), g.tree(cmd)
	switch verb := flags.Operand(0); verb {
	case "drop", "clear":
		return g.dropStash(cmd)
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
	case name == "reflog":
		if flags.Operand(0) == "expire" && shell.Among(flags.Value("--expire --expire-unreachable"), "now all") && !flags.Has("-n --dry-run") {
			return shell.Ask("reflog-expire", "Expiring the reflog removes the way back to dropped commits and stashes, so it needs the user's approval. Git expires old entries by itself.")
		}
		return nil
	case name == "update-ref" && flags.Has("-d") && flags.Operand(0) == "refs/stash":
		return g.dropStash(cmd)
	case name == "update-ref" && flags.Has("-d") && strings.HasPrefix(flags.Operand(0), "refs/heads/"):
		branches = []shell.Word{{Text: strings.TrimPrefix(flags.Operand(0), "refs/heads/")}}
	case name != "branch" || flags.Has("-r --remotes") || !flags.Has("-D") && (!flags.Has("-d --d[elete]") || !flags.Has("-f --forc[e]")):
		return nil
	}
	for _, branch := range branches {
		if g.holdsOnlyCopy(cmd, branch.Text, branches) {
			return shell.Deny("branch-delete", "Stopped force-deleting the branch %.80s: it may hold commits that are on no other branch."+
				" Use `git branch -d`, which deletes only merged branches, or keep it with `git branch -m NAME archive/NAME`.", branch.Text)
		}
	}
	return nil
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
		g.noteFresh(inside.Dir)
	}
	if _, exists := repo.At(inside.Dir); !exists || flags.Operand(0) != "remove" || !flags.Has("-f --f[orce]") {
		return nil
	}
	if status, known := g.ask(inside, "status", "--porcelain"); known && status == "" {
		return nil
	}
	return shell.Deny("worktree-remove", "Stopped force-removing a worktree that has uncommitted work. Commit or stash it there, then remove the worktree without --force.")
}
