package gitguard

import (
	"os"
	"path"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
	"playbook/internal/fsutil"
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
	flags := shell.ParseFlags(args, "-b -B -c -C -s --source --create --force-create --orphan --conflict --pathspec-from-file")
	if flags.Has("-p --patch") || name == "restore" && flags.Has("-S --sta[ged]") && !flags.Has("-W --w[orktree]") {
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
		return shell.Deny("discard-tree", "Stopped `git %s` of the whole tree: it would discard uncommitted changes, which may be the user's. %s", name, stashFirst)
	}
	namesFiles := name == "restore" || len(flags.Operands) > 1 || flags.Dashes == 0 && len(flags.Operands) > 0 ||
		name == "checkout" && len(flags.Operands) == 1 && g.isPath(cmd, flags.Operands[0])
	if namesFiles {
		return nil
	}
	if branch := flags.Value("-b -B -c -C --create --force-create --orphan"); branch != "" {
		state := g.tree(cmd)
		if state.switchTo(branch); flags.Has("-b -c --create") {
			state.bare = append(state.bare, branch)
		}
	} else if target := flags.Operand(0); target != "" && target != "HEAD" {
		g.tree(cmd).switchTo(g.branchNamed(cmd, flags.Operands[0]))
	}
	if flags.Has("-f --f[orce] --di[scard-changes]") && g.hasChanges(cmd, false) {
		return shell.Deny("forced-checkout", "Stopped a forced `git %s`: it would discard uncommitted changes, which may be the user's. Drop the force option, or run `git stash` first.", name)
	}
	return nil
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
	case !shell.Among(target.Text, "- @{-1}"):
		return strings.TrimPrefix(target.Text, "origin/")
	case state.previous != nil:
		return *state.previous
	}
	return lastBranch
}

// wholeTree returns the pathspec for "everything here" or "everything" that the operands amount to, or "".
func wholeTree(cmd *shell.Command, operands []shell.Word) string {
	isExclusion := func(operand shell.Word) bool {
		return strings.HasPrefix(operand.Text, ":!") || strings.HasPrefix(operand.Text, ":^") || strings.HasPrefix(operand.Text, ":(exclude")
	}
	if len(operands) > 0 && !slices.ContainsFunc(operands, func(operand shell.Word) bool { return !isExclusion(operand) }) {
		return "."
	}
	for _, operand := range operands {
		if shell.Among(operand.Text, ":/ :/* :/. :(top) :(top)*") || listsChanges(shell.Origin(operand.From)) {
			return ":/"
		}
		if shell.Among(operand.Text, ". ./ * ./* **") {
			return "."
		}
		if named := cmd.Path(operand); named != "" && fsutil.Contains(strings.TrimSuffix(named, "/*"), cmd.Dir) {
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
	return shell.Among(name, "diff ls-files status") && (name == "status" || !flags.Has("--diff-filter -d --deleted -u")) && (len(flags.Operands) == 0 || shell.Among(flags.Operand(0), "HEAD ."))
}

// apply stops the reversal of the working tree's whole diff.
func (g *guard) apply(cmd *shell.Command, args []shell.Word) *hooks.Verdict {
	flags := shell.ParseFlags(args, "")
	if flags.Has("-R --reverse") && !flags.Has("--check --cached") && listsChanges(shell.Origin(cmd.In.From)) && g.hasChanges(cmd, false) {
		return shell.Deny("discard-tree", "Stopped reversing the whole diff: it would discard uncommitted changes, which may be the user's. %s", stashFirst)
	}
	g.tree(cmd).restored = true
	return nil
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
	if doomed, known := g.ask(cmd, slices.Concat(preview, []string{"--"}, shell.Texts(flags.Operands))...); known && onlyGenerated(doomed, flags.Has("-x -X")) {
		return nil
	}
	return shell.Deny("clean", "Stopped `git clean`: it would delete untracked files, which git cannot bring back."+
		" List them with `git clean -n` and remove only those that you made, or set them aside with `git stash -u`.")
}

// onlyGenerated reports whether the preview of a clean names nothing, or only ignored output that a build makes again.
func onlyGenerated(preview string, takesIgnored bool) bool {
	const generated = "node_modules build dist target out coverage __pycache__ .pytest_cache .mypy_cache .ruff_cache .next .nuxt .turbo .cache .gradle .tox"
	for line := range strings.Lines(preview) {
		folder, isFolder := strings.CutSuffix(strings.TrimSpace(strings.TrimPrefix(line, "Would remove ")), "/")
		if !takesIgnored || !isFolder || !shell.Among(path.Base(folder), generated) {
			return false
		}
	}
	return true
}
