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
		if pattern = strings.Trim(pattern, "/"); pattern != "" && !strings.ContainsAny(pattern, "!#"+shell.Unknown) {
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
		if _, err := os.Lstat(path); err == nil || g.copies[path] == nil && !assignsSecret(g.written[path]) || g.copies[path] == nil && g.newFile(path) == nil {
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
		if filepath.Base(file) == ".gitignore" && g.listed(strings.Fields(strings.ReplaceAll("\n"+text, "\n/", "\n")), path) {
			return true
		}
	}
	return isIgnored(path)
}

func (g *guard) noteIgnoreFile(cmd *shell.Command) {
	replaces := cmd.Out.Sink == shell.ToFile && shell.Printed([]*shell.Command{cmd}).Known() && !slices.ContainsFunc(cmd.Redirects, func(r shell.Redirect) bool { return r.Appends })
	if !replaces && !cmd.Is("rm") {
		return
	}
	for _, file := range cmd.Changes() {
		if path := cmd.Path(file); filepath.Base(path) == ".gitignore" {
			g.unignored = filepath.Dir(path)
		}
	}
}
