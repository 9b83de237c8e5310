package secrets

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"playbook/hooks/shell"
	"playbook/internal/fsutil"
	"playbook/internal/git"
)

// gitOutput returns the secret file whose content a git command prints.
func (g *guard) gitOutput(cmd *shell.Command) *leak {
	_, name, args := cmd.Git()
	if name == "grep" {
		return g.grep(cmd, args)
	}
	if !shell.Among(name, "show diff log blame cat-file") {
		return nil
	}
	flags := shell.ParseFlags(args, "-S -G -L -n --grep --author")
	const summaries = "--stat --numstat --shortstat --name-only --name-status --quiet -s --no-patch --check -e -t"
	if !flags.Has("-p -u --patch") && (name == "log" || flags.Has(summaries)) {
		return nil
	}
	for _, operand := range flags.Operands {
		if shell.MatchAny(operand.Text, ":!*", ":^*", ":(*") { // an exclusion, or another magic pathspec
			continue
		}
		path := operand.Text[strings.LastIndexByte(operand.Text, ':')+1:]
		if found := g.named(cmd, operand.With(path)); found != nil {
			return found
		}
	}
	printsDiff := name == "diff" || name == "show" && !strings.Contains(flags.Operand(0), ":")
	if !printsDiff {
		return nil
	}
	operands := shell.Texts(flags.Operands)
	if flags.Dashes >= 0 {
		operands = slices.Insert(operands, flags.Dashes, "--")
	}
	if flags.Has("--cached --staged") {
		operands = slices.Insert(operands, 0, "--cached")
	}
	return g.inDiff(cmd, append([]string{name, "--name-only", "-z", "--format="}, operands...))
}

// inDiff returns a secret file that a diff covers without naming it. Git is asked only if it tracks one at the top.
func (g *guard) inDiff(cmd *shell.Command, args []string) *leak {
	repo, ok := git.Find(cmd.Dir)
	if !ok || !g.tracksSecret(repo) {
		return nil
	}
	names, _ := git.Run(cmd.Dir, args...)
	for name := range strings.SplitSeq(names, "\x00") {
		if path := filepath.Join(repo.Root, strings.TrimSpace(name)); g.isSecret(path) {
			return &leak{source: secretFile, name: path}
		}
	}
	return nil
}

// tracksSecret reports whether git's index names a secret file at the top of the repository.
func (g *guard) tracksSecret(repo git.Repo) bool {
	index := sync.OnceValue(func() string { return fsutil.ReadStart(filepath.Join(repo.GitDir, "index")) })
	entries, _ := os.ReadDir(repo.Root)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return g.isSecret(filepath.Join(repo.Root, entry.Name())) && strings.Contains(index(), entry.Name()+"\x00")
	})
}
