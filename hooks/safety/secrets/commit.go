package secrets

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
	"playbook/internal/credential"
	"playbook/internal/fsutil"
	"playbook/internal/git"
)

func (g *guard) checkGit(cmd *shell.Command) *hooks.Verdict {
	_, name, args := cmd.Git()
	if cmd.Is("gh") && cmd.HasArgs("repo", "create", "--push") {
		name = "push"
	}
	switch name {
	case "init":
		g.initialised = cmd.Dir
	case "add", "stage":
		flags := shell.ParseFlags(args, "")
		if flags.Has("-n --dry-run") {
			return nil
		}
		g.staging = append(g.staging, cmd)
		for _, operand := range flags.Operands {
			if path := cmd.Path(operand); !strings.HasPrefix(operand.Text, ":") && g.newFile(path) != nil {
				return g.newFile(path).verdict("commit", "Add the other files only")
			}
		}
	case "rm", "reset", "restore":
		g.staging = append(g.staging, cmd)
	case "commit":
		return g.inCommit(cmd, args).verdict("commit",
			"Take it out of the file, or unstage the file with `git restore --staged FILE`")
	case "push":
		return g.inPush(cmd, args).verdict("push", "Take it out of the unpushed commit that adds it"+
			" (`git reset --soft`, then commit again): a later commit that deletes it is not enough")
	}
	return nil
}

func (g *guard) inCommit(cmd *shell.Command, args []shell.Word) *finding {
	const valued = "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer --reuse-message"
	flags := shell.ParseFlags(args, valued)
	message := shell.Joined(flags.Values("-m --message"), "\n") + "\n" + cmd.Stdin().Text
	if matches := credential.Find(message); len(matches) > 0 {
		return credentialIn("the message", matches[0].Kind, matches[0].Line)
	}
	repo, ok := g.repoOf(cmd)
	// A merge stages other people's commits, and the push is still checked.
	if !ok || flags.Has("--dry-run") || fsutil.ReadStart(filepath.Join(repo.GitDir, "MERGE_HEAD")) != "" {
		return nil
	}
	root := repo.Root
	p := g.pending(root)
	ignored := slices.Concat(p.dropped, g.newlyIgnored(root))
	if made := g.inNewFiles(p); made != nil {
		return made
	}
	if _, exists := git.At(root); !exists {
		// Of git's commands, only grep can list what is not ignored before there is a repository.
		lister := []string{"grep", "--no-index", "--exclude-standard", "-l", "-z", "-e", ""}
		return g.scanFiles(root, lister, relativeTo(root, p.added), relativeTo(root, ignored))
	}
	untracked := []string{"ls-files", "-z", "--others"}
	if g.unignored == root {
		skipped := append(ignored, ":(exclude,glob)**/node_modules/**")
		if exposed := g.scanFiles(root, untracked, p.added, skipped); exposed != nil {
			return exposed
		}
	}
	only := pathspecs(cmd, flags.Operands, root)
	p.refreshed = append(p.refreshed, only...)
	if flags.Has("-a --all") {
		p.refreshed = append(p.refreshed, root)
	}
	takesIndex := len(only) == 0 || flags.Has("-i --include")
	if tracked := g.inTrackedFiles(root, p, takesIndex); tracked != nil {
		return tracked
	}
	return cmp.Or(g.scanFiles(root, append(untracked, "--exclude-standard"), p.added, ignored),
		g.scanFiles(root, untracked, p.forced, p.dropped))
}

// inTrackedFiles returns a secret in what is staged already, or in the changes that will be staged.
func (g *guard) inTrackedFiles(root string, p pending, takesIndex bool) *finding {
	if takesIndex && !slices.Contains(p.refreshed, root) {
		diff := slices.Concat([]string{"diff", "--cached", "--", root}, p.dropped, excluding(p.refreshed))
		if staged, _ := g.scan(root, diff); staged != nil {
			return staged
		}
	}
	if len(p.refreshed) == 0 {
		return nil
	}
	changed, err := g.scan(root, slices.Concat([]string{"diff", "HEAD", "--"}, p.refreshed, p.dropped))
	if changed == nil && err != nil { // there is no commit yet
		return g.scanFiles(root, []string{"ls-files", "-z", "--cached"}, p.refreshed, p.dropped)
	}
	return changed
}

func (g *guard) inPush(cmd *shell.Command, args []shell.Word) *finding {
	flags := shell.PushFlags(args)
	found, ok := git.Find(cmd.Dir)
	if !ok || g.call.Denied || flags.Has("-n --dry-run -d --delete") {
		return nil
	}
	var revisions []string
	for _, refspec := range flags.From(1) {
		name, _, _ := strings.Cut(strings.TrimPrefix(refspec.Text, "+"), ":")
		if name != "" && name[0] != '-' && refspec.Known() {
			revisions = append(revisions, name)
		}
	}
	if flags.Has("--all --branches --mirror") {
		revisions = append(revisions, "--branches")
	}
	if flags.Has("--tags --mirror") {
		revisions = append(revisions, "--tags")
	}
	unpushed := func(revisions ...string) (*finding, error) {
		log := append([]string{"log", "--patch", "--format="}, revisions...)
		return g.scan(found.Root, append(log, "--not", "--remotes", "--"))
	}
	if len(revisions) > 0 {
		if secret, err := unpushed(revisions...); secret != nil || err == nil {
			return secret
		}
	}
	// A name that is unknown, or that this command line makes, starts from HEAD.
	secret, _ := unpushed("HEAD")
	return secret
}

// scanFiles returns the first secret in the files that a git command lists.
func (g *guard) scanFiles(root string, lister, paths, dropped []string) *finding {
	if len(paths) == 0 {
		return nil
	}
	names, _ := git.Run(root, slices.Concat(lister, []string{"--"}, paths, dropped)...)
	for name := range strings.SplitSeq(names, "\x00") {
		path := filepath.Join(root, name)
		if named := g.newFile(path); named != nil {
			return named
		}
		if text := fsutil.ReadStart(path); !strings.Contains(text, "\x00") && !g.isAllowed(path) {
			if matches := credential.Find(text); len(matches) > 0 {
				return credentialIn(path, matches[0].Kind, matches[0].Line)
			}
		}
	}
	return nil
}
