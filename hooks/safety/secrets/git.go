package secrets

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	hasPatch := flags.Has("-p -u --patch")
	if !hasPatch && (name == "log" || flags.Has("--stat --numstat --shortstat --name-only --name-status --quiet -s --no-patch --check -e -t")) {
		return nil
	}
	var operands []string
	for _, operand := range flags.Operands {
		operands = append(operands, operand.Text)
		if strings.HasPrefix(operand.Text, ":!") || strings.HasPrefix(operand.Text, ":^") || strings.HasPrefix(operand.Text, ":(") {
			continue
		}
		if found := g.named(cmd, operand.With(operand.Text[strings.LastIndexByte(operand.Text, ':')+1:])); found != nil {
			return found
		}
	}
	if flags.Dashes >= 0 {
		operands = slices.Insert(operands, flags.Dashes, "--")
	}
	if flags.Has("--cached --staged") {
		operands = slices.Insert(operands, 0, "--cached")
	}
	if name != "diff" && name != "show" || name == "show" && strings.Contains(flags.Operand(0), ":") {
		return nil
	}
	return g.inDiff(cmd, append([]string{name, "--name-only", "-z", "--format="}, operands...))
}

// inDiff returns a secret file that a diff covers without naming it. Git is asked only if it tracks one at the top.
func (g *guard) inDiff(cmd *shell.Command, args []string) *leak {
	found, ok := git.Find(cmd.Dir)
	if !ok {
		return nil
	}
	entries, _ := os.ReadDir(found.Root)
	var index string
	if !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		if !g.isSecret(filepath.Join(found.Root, entry.Name())) {
			return false
		}
		if index == "" {
			index = fsutil.ReadStart(filepath.Join(found.GitDir, "index"))
		}
		return strings.Contains(index, entry.Name()+"\x00")
	}) {
		return nil
	}
	names, _ := git.Run(cmd.Dir, args...)
	for name := range strings.SplitSeq(names, "\x00") {
		if path := filepath.Join(found.Root, strings.TrimSpace(name)); g.isSecret(path) {
			return &leak{source: secretFile, name: path}
		}
	}
	return nil
}
