// Package gitguard stops git commands that rewrite shared history or discard work.
//
// It asks git only when the verdict depends on the repository's state. If git cannot answer, the guard assumes that
// there is work to lose.
package gitguard

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
	"playbook/internal/fsutil"
	"playbook/internal/git"
)

// guard follows one command line, so that each command is judged in the state that the earlier ones leave.
type guard struct {
	call       *hooks.Call
	trees      map[string]*tree // by root
	fresh      []string         // the checkouts that this command line creates
	configured settings         // what its earlier commands put in git's configuration
	aliasDepth int
}

// tree is what the earlier commands did to a working tree.
type tree struct {
	branch           string  // "" when unchanged
	previous         *string // what branch was before the last switch, if there was one
	stashed          bool    // all its changes went into a stash
	stashedUntracked bool
	stashGrew        bool
	restored         bool     // a stash or patch was applied
	emptyBranches    []string // new branches that have no commit of their own
}

func (t *tree) switchTo(branch string) {
	t.previous = new(t.branch)
	t.branch = branch
}

// Check judges a tool call.
func Check(call *hooks.Call) []hooks.Verdict {
	g := &guard{call: call, trees: map[string]*tree{}, configured: settings{}}
	if call.Action == hooks.DiscardWorktree {
		return judge.List(g.discardWorktree())
	}
	return judge.Commands(call, g.check)
}

func (g *guard) check(cmd *shell.Command) *hooks.Verdict {
	_, name, args := cmd.Git()
	if name == "" {
		if cmd.Is("gh glab") && cmd.HasArgs("[pm]r", "checkout") {
			g.tree(cmd).switchTo(shell.Unknown)
		}
		return checkForge(cmd)
	}
	if shell.Index(args, "-h") >= 0 {
		return nil
	}
	switch name {
	case "push", "send-pack":
		return g.push(cmd, args)
	case "subtree":
		if flags := shell.ParseFlags(args, "-P --prefix -m -b"); flags.Operand(0) == "push" {
			return g.push(cmd, flags.From(1))
		}
	case "reset", "read-tree", "checkout-index", "rm":
		return g.reset(cmd, name, args)
	case "checkout", "switch", "restore":
		return g.checkout(cmd, name, args)
	case "clean":
		return g.clean(cmd, args)
	case "stash":
		return g.stash(cmd, args)
	case "branch":
		return g.branch(cmd, args)
	case "update-ref":
		return g.updateRef(cmd, args)
	case "reflog":
		return g.reflog(cmd, args)
	case "worktree":
		return g.worktree(cmd, args)
	case "rebase":
		branch := shell.ParseFlags(args, "-x -s -X --onto --exec --strategy --strategy-option").Operand(1)
		if branch != "" && branch != "HEAD" {
			g.tree(cmd).switchTo(branch)
		}
	case "clone":
		g.noteClone(cmd, args)
	case "config", "remote":
		g.configured.note(name, args)
	case "init":
		g.noteInit(cmd, args)
	case "commit", "merge", "cherry-pick", "am", "revert":
		g.tree(cmd).emptyBranches = nil
	case "apply":
		return g.apply(cmd, args)
	default:
		return g.alias(cmd, name, args)
	}
	return nil
}

// common lists subcommands that an alias cannot replace, so that git need not be asked.
const common = `status diff log show add fetch pull blame grep ls-files ls-tree ls-remote rev-parse rev-list tag mv
	describe shortlog bisect submodule help version merge-base cat-file check-ignore symbolic-ref for-each-ref show-ref
	count-objects name-rev cherry whatchanged show-branch check-attr var bundle prune repack maintenance format-patch
	archive gc fsck notes diff-tree diff-index range-diff sparse-checkout update-index hash-object lfs`

func (g *guard) alias(cmd *shell.Command, name string, args []shell.Word) *hooks.Verdict {
	const maxAliasDepth = 3
	canLookUp := cmd.Dir != "" && !strings.Contains(name, shell.Unknown)
	if shell.Among(name, common) || !canLookUp || g.aliasDepth == maxAliasDepth {
		return nil
	}
	expansion, err := git.Run(cmd.Dir, "config", "--get", "alias."+name)
	if err != nil {
		return nil
	}
	g.aliasDepth++
	defer func() { g.aliasDepth-- }()
	for _, inner := range cmd.Alias(expansion, args, g.call.Home) {
		if verdict := g.check(inner); verdict != nil {
			return verdict
		}
	}
	return nil
}

func (g *guard) tree(cmd *shell.Command) *tree {
	found, _ := git.Find(cmd.Dir)
	for _, root := range g.fresh {
		if fsutil.Contains(root, cmd.Dir) {
			found.Root = root
		}
	}
	if g.trees[found.Root] == nil {
		g.trees[found.Root] = &tree{}
	}
	return g.trees[found.Root]
}

func (g *guard) noteClone(cmd *shell.Command, args []shell.Word) {
	flags := shell.ParseFlags(args, "-b -o -c -j --branch --origin --depth --config --filter --jobs --reference")
	target := shell.Word{Text: strings.TrimSuffix(filepath.Base(flags.Operand(0)), ".git")}
	if len(flags.Operands) > 1 {
		target = flags.Operands[1]
	}
	g.noteFresh(cmd.Path(target), cmp.Or(flags.Value("-b --branch"), "main"))
}

// noteInit counts a new repository as fresh if its folder is not there yet either.
func (g *guard) noteInit(cmd *shell.Command, args []shell.Word) {
	dir := cmd.Dir
	if flags := shell.ParseFlags(args, "-b --initial-branch --template"); len(flags.Operands) > 0 {
		dir = cmd.Path(flags.Operands[0])
	}
	g.noteFresh(dir, "")
}

func (g *guard) noteFresh(path, branch string) {
	if _, err := os.Lstat(path); err != nil && path != "" {
		g.fresh = append(g.fresh, path)
		g.trees[path] = &tree{branch: branch}
	}
}

// ask runs git where cmd would. If git cannot answer, known is false. A fresh checkout has nothing to lose.
func (g *guard) ask(cmd *shell.Command, args ...string) (out string, known bool) {
	if slices.ContainsFunc(g.fresh, func(root string) bool { return fsutil.Contains(root, cmd.Dir) }) {
		return "", true
	}
	global, _, _ := cmd.Git()
	namesRepo := func(variable shell.Assignment) bool { return shell.Among(variable.Name, "GIT_DIR GIT_WORK_TREE") }
	if cmd.Dir == "" || global.Has("--git-dir") || slices.ContainsFunc(cmd.Env, namesRepo) {
		return "", false
	}
	out, err := git.Run(cmd.Dir, args...)
	return out, err == nil
}
