package secrets

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks/shell"
	"playbook/internal/fsutil"
	"playbook/internal/git"
)

// repoOf is git.Find, and also finds the repository that an earlier git init makes.
func (g *guard) repoOf(cmd *shell.Command) (git.Repo, bool) {
	if _, exists := git.At(g.initialised); !exists && fsutil.Contains(g.initialised, cmd.Dir) {
		return git.Repo{Root: g.initialised, GitDir: filepath.Join(g.initialised, ".git")}, true
	}
	return git.Find(cmd.Dir)
}

// newlyIgnored returns, as exclusions, the patterns that earlier commands add to .gitignore.
func (g *guard) newlyIgnored(root string) (exclusions []string) {
	for pattern := range strings.FieldsSeq(g.written[filepath.Join(root, ".gitignore")]) {
		pattern = strings.Trim(pattern, "/")
		if pattern != "" && !strings.ContainsAny(pattern, "!#"+shell.Unknown) {
			exclusions = append(exclusions, ":(exclude,glob)**/"+pattern, ":(exclude,glob)**/"+pattern+"/**")
		}
	}
	return exclusions
}

// inNewFiles returns a secret in the files that earlier commands make, which git cannot list yet.
func (g *guard) inNewFiles(p pending) *finding {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(g.written)), maps.Keys(g.copies))
	slices.Sort(paths)
	for _, path := range paths {
		covers := func(pathspec string) bool { return fsutil.Contains(pathspec, path) }
		if _, err := os.Lstat(path); err == nil {
			continue
		}
		isSecret := g.copies[path] != nil || assignsSecret(g.written[path]) && g.newFile(path) != nil
		if !isSecret {
			continue
		}
		if slices.ContainsFunc(p.forced, covers) || slices.ContainsFunc(p.added, covers) && !g.willIgnore(path) {
			return &finding{path, "the secret file " + path}
		}
	}
	return nil
}

func (g *guard) willIgnore(path string) bool {
	for file, text := range g.written {
		if filepath.Base(file) != ".gitignore" {
			continue
		}
		if patterns := strings.Fields(strings.ReplaceAll("\n"+text, "\n/", "\n")); g.listed(patterns, path) {
			return true
		}
	}
	return isIgnored(path)
}

func (g *guard) noteIgnoreFile(cmd *shell.Command) {
	replaces := cmd.Out.Sink == shell.ToFile && cmd.Stdout().Known() && !cmd.Appends()
	if !replaces && !cmd.Is("rm") {
		return
	}
	for _, file := range cmd.Changes() {
		if path := cmd.Path(file); filepath.Base(path) == ".gitignore" {
			g.unignored = filepath.Dir(path)
		}
	}
}

// noteCopy remembers where a secret file is copied, linked or packed to.
func (g *guard) noteCopy(cmd *shell.Command) {
	target, sources := copiedBy(cmd)
	path := cmd.Path(target)
	if isFolder(path) && len(sources) == 1 {
		path = filepath.Join(path, filepath.Base(sources[0].Text))
	}
	if copied := g.bundle(cmd, sources...); copied != nil && path != "" {
		g.copies[path] = copied
	}
}

func copiedBy(cmd *shell.Command) (target shell.Word, sources []shell.Word) {
	switch cmd.Program {
	case "tar":
		return tarParts(cmd)
	case "zip":
		if operands := shell.ParseFlags(cmd.Args, "-x").Operands; len(operands) > 1 && !cmd.HasArgs("-x") {
			return operands[0], operands[1:]
		}
	case "cp", "mv", "ln", "install":
		if operands := shell.ParseFlags(cmd.Args, "-m").Operands; len(operands) == 2 {
			return operands[1], operands[:1]
		}
	}
	return shell.Word{}, nil
}
