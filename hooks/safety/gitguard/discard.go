package gitguard

import (
	"os"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
	"playbook/internal/fsutil"
)

const stashFirst = "Run `git stash` first so that they can be recovered," +
	" or restore only the files that you changed, by name."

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
		removesFiles := flags.Has("-f --force") && !flags.Has("--cached -n --dry-run")
		discards = removesFiles && wholeTree(cmd, flags.Operands) != ""
	}
	if !discards || !g.hasChanges(cmd, false) {
		return nil
	}
	return judge.Deny("hard-reset", "Stopped `git %s`: it would discard uncommitted changes, which may be the user's."+
		" %s To move the branch and keep them, use `git reset --keep`.", name, stashFirst)
}

func (g *guard) checkout(cmd *shell.Command, name string, args []shell.Word) *hooks.Verdict {
	const valued = "-b -B -c -C -s --source --create --force-create --orphan --conflict --pathspec-from-file"
	flags := shell.ParseFlags(args, valued)
	onlyUnstages := name == "restore" && flags.Has("-S --sta[ged]") && !flags.Has("-W --w[orktree]")
	if onlyUnstages || flags.Has("-p --patch") {
		return nil
	}
	for _, list := range flags.Values("--pathspec-from-file") {
		if list.Text == "-" {
			list = cmd.Stdin()
		}
		flags.Operands = append(flags.Operands, list)
	}
	if scope := wholeTree(cmd, flags.Operands); scope != "" && name != "switch" {
		fromIndex := !flags.Has("-s --so[urce] -S --sta[ged]") && (name == "restore" || len(flags.Operands) == 1)
		if !g.hasChanges(cmd, fromIndex, scope) {
			return nil
		}
		return judge.Deny("discard-tree", "Stopped `git %s` of the whole tree:"+
			" it would discard uncommitted changes, which may be the user's. %s", name, stashFirst)
	}
	if g.namesFiles(cmd, name, flags) {
		return nil
	}
	g.noteSwitch(cmd, flags)
	if flags.Has("-f --f[orce] --di[scard-changes]") && g.hasChanges(cmd, false) {
		return judge.Deny("forced-checkout", "Stopped a forced `git %s`: it would discard uncommitted changes, which"+
			" may be the user's. Drop the force option, or run `git stash` first.", name)
	}
	return nil
}

// namesFiles reports whether a checkout, switch or restore is of files, and not of a branch.
func (g *guard) namesFiles(cmd *shell.Command, name string, flags shell.Flags) bool {
	if name == "restore" || len(flags.Operands) > 1 {
		return true
	}
	if len(flags.Operands) == 0 {
		return false
	}
	return flags.Dashes == 0 || name == "checkout" && g.isPath(cmd, flags.Operands[0])
}

func (g *guard) noteSwitch(cmd *shell.Command, flags shell.Flags) {
	state := g.tree(cmd)
	if branch := flags.Value("-b -B -c -C --create --force-create --orphan"); branch != "" {
		state.switchTo(branch)
		if flags.Has("-b -c --create") {
			state.emptyBranches = append(state.emptyBranches, branch)
		}
	} else if target := flags.Operand(0); target != "" && target != "HEAD" {
		state.switchTo(g.branchNamed(cmd, flags.Operands[0]))
	}
}

// isPath reports whether checkout takes its only operand for a path. A folder often shares a branch's name, which wins.
func (g *guard) isPath(cmd *shell.Command, operand shell.Word) bool {
	info, err := os.Lstat(cmd.Path(operand))
	if err != nil || !info.IsDir() {
		return err == nil
	}
	refs, known := g.ask(cmd, "for-each-ref", "refs/heads/"+operand.Text, "refs/remotes/*/"+operand.Text)
	return known && refs == ""
}

// branchNamed returns the branch that a switch to target ends on.
func (g *guard) branchNamed(cmd *shell.Command, target shell.Word) string {
	switch state := g.tree(cmd); {
	case namesDefaultBranch(target):
		return "main"
	case !target.Is("- @{-1}"):
		return strings.TrimPrefix(target.Text, "origin/")
	case state.previous != nil:
		return *state.previous
	}
	return lastBranch
}

// wholeTree returns the pathspec for "everything here" or "everything" that the operands amount to, or "".
func wholeTree(cmd *shell.Command, operands []shell.Word) string {
	includes := func(operand shell.Word) bool { return !shell.MatchAny(operand.Text, ":!*", ":^*", ":(exclude*") }
	if len(operands) > 0 && !slices.ContainsFunc(operands, includes) {
		return "."
	}
	for _, operand := range operands {
		if operand.Is(":/ :/* :/. :(top) :(top)*") || listsChanges(shell.Origin(operand.From)) {
			return ":/"
		}
		if operand.Is(". ./ * ./* **") {
			return "."
		}
		if named := cmd.Path(operand); named != "" && fsutil.Contains(strings.TrimSuffix(named, "/*"), cmd.Dir) {
			return ":/"
		}
	}
	return ""
}

// listsChanges reports whether a command lists every changed file, or prints every change.
func listsChanges(lister *shell.Command) bool {
	if lister == nil {
		return false
	}
	_, name, args := lister.Git()
	flags := shell.ParseFlags(args, "")
	isFiltered := name != "status" && flags.Has("--diff-filter -d --deleted -u")
	coversTree := len(flags.Operands) == 0 || shell.Among(flags.Operand(0), "HEAD .")
	return shell.Among(name, "diff ls-files status") && !isFiltered && coversTree
}

// apply stops the reversal of the working tree's whole diff.
func (g *guard) apply(cmd *shell.Command, args []shell.Word) *hooks.Verdict {
	flags := shell.ParseFlags(args, "")
	reverses := flags.Has("-R --reverse") && !flags.Has("--check --cached")
	if reverses && listsChanges(shell.Origin(cmd.In.From)) && g.hasChanges(cmd, false) {
		return judge.Deny("discard-tree", "Stopped reversing the whole diff:"+
			" it would discard uncommitted changes, which may be the user's. %s", stashFirst)
	}
	g.tree(cmd).restored = true
	return nil
}
