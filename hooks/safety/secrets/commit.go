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
		return g.inCommit(cmd, args).verdict("commit", "Take it out of the file, or unstage the file with `git restore --staged FILE`")
	case "push":
		return g.inPush(cmd, args).verdict("push", "Take it out of the unpushed commit that adds it (`git reset --soft`, then commit again): a later commit that deletes it is not enough")
	}
	return nil
}

// pending is what the index will hold by the time of a commit, beyond what it holds now. Pathspecs are absolute.
type pending struct {
	refreshed []string // tracked files are taken from the working tree
	added     []string // untracked files too
	forced    []string // ignored files too
	dropped   []string // as exclusions
}

func (g *guard) pending(root string) (p pending) {
	for _, cmd := range g.staging {
		if found, _ := g.repoOf(cmd); found.Root != root {
			continue
		}
		_, name, args := cmd.Git()
		flags := shell.ParseFlags(args, "")
		paths := pathspecs(cmd, flags.Operands, root)
		if name != "add" && name != "stage" {
			if name == "reset" && len(paths) == 0 && !flags.Has("--soft") {
				p = pending{dropped: []string{":(exclude)" + root}}
			} else if !slices.ContainsFunc(flags.Operands, func(w shell.Word) bool { return !w.Known() }) {
				p.dropped = append(p.dropped, excluding(paths)...)
			}
			continue
		}
		if len(paths) == 0 {
			paths = []string{root}
		}
		p.dropped = slices.DeleteFunc(p.dropped, func(dropped string) bool { return dropped == ":(exclude)"+root })
		p.refreshed = append(p.refreshed, paths...)
		if flags.Has("-f --force") {
			p.forced = append(p.forced, paths...)
		} else if !flags.Has("-u --update") {
			p.added = append(p.added, paths...)
		}
	}
	return p
}

// pathspecs makes operands absolute. One that cannot be known stands for the whole tree.
func pathspecs(cmd *shell.Command, operands []shell.Word, root string) (paths []string) {
	for _, operand := range operands {
		if strings.HasPrefix(operand.Text, ":") && operand.Known() {
			paths = append(paths, operand.Text)
		} else if path := cmp.Or(cmd.Path(operand), root); fsutil.Contains(root, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func excluding(paths []string) (exclusions []string) {
	for _, path := range paths {
		if !strings.HasPrefix(path, ":") {
			exclusions = append(exclusions, ":(exclude)"+path)
		}
	}
	return exclusions
}

func (g *guard) inCommit(cmd *shell.Command, args []shell.Word) *finding {
	flags := shell.ParseFlags(args, "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer --reuse-message")
	if matches := credential.Find(strings.Join(shell.Texts(flags.Values("-m --message")), "\n") + "\n" + cmd.Stdin().Text); len(matches) > 0 {
		return credentialIn("the message", matches[0].Kind, matches[0].Line)
	}
	found, ok := g.repoOf(cmd)
	// A merge stages other people's commits, and the push is still checked.
	if !ok || flags.Has("--dry-run") || fsutil.ReadStart(filepath.Join(found.GitDir, "MERGE_HEAD")) != "" {
		return nil
	}
	root, p := found.Root, g.pending(found.Root)
	ignored := slices.Concat(p.dropped, g.newlyIgnored(root))
	if made := g.inNewFiles(p); made != nil {
		return made
	}
	if _, exists := git.At(root); !exists {
		// Of git's commands, only grep can list what is not ignored before there is a repository.
		return g.scanFiles(root, []string{"grep", "--no-index", "--exclude-standard", "-l", "-z", "-e", ""}, p.added, ignored)
	}
	if g.unignored == root {
		if exposed := g.scanFiles(root, []string{"ls-files", "-z", "--others"}, p.added, append(ignored, ":(exclude,glob)**/node_modules/**")); exposed != nil {
			return exposed
		}
	}
	only := pathspecs(cmd, flags.Operands, root)
	if p.refreshed = append(p.refreshed, only...); flags.Has("-a --all") {
		p.refreshed = append(p.refreshed, root)
	}
	if (len(only) == 0 || flags.Has("-i --include")) && !slices.Contains(p.refreshed, root) {
		if staged, _ := g.scan(root, slices.Concat([]string{"diff", "--cached", "--", root}, p.dropped, excluding(p.refreshed))); staged != nil {
			return staged
		}
	}
	if len(p.refreshed) == 0 {
		return nil
	}
	changed, err := g.scan(root, slices.Concat([]string{"diff", "HEAD", "--"}, p.refreshed, p.dropped))
	if changed == nil && err != nil { // there is no commit yet
		changed = g.scanFiles(root, []string{"ls-files", "-z", "--cached"}, p.refreshed, p.dropped)
	}
	if changed != nil {
		return changed
	}
	return cmp.Or(g.scanFiles(root, []string{"ls-files", "-z", "--others", "--exclude-standard"}, p.added, ignored),
		g.scanFiles(root, []string{"ls-files", "-z", "--others"}, p.forced, p.dropped))
}

func (g *guard) inPush(cmd *shell.Command, args []shell.Word) *finding {
	flags := shell.PushFlags(args)
	found, ok := git.Find(cmd.Dir)
	if !ok || g.call.Denied || flags.Has("-n --dry-run -d --delete") {
		return nil
	}
	var revisions []string
	for _, refspec := range flags.From(1) {
		if name, _, _ := strings.Cut(strings.TrimPrefix(refspec.Text, "+"), ":"); name != "" && name[0] != '-' && refspec.Known() {
			revisions = append(revisions, name)
		}
	}
	if flags.Has("--all --branches --mirror") {
		revisions = append(revisions, "--branches")
	}
	if flags.Has("--tags --mirror") {
		revisions = append(revisions, "--tags")
	}
	// A name that is unknown, or that this command line makes, starts from HEAD.
	unpushed := func(revisions ...string) (*finding, error) {
		return g.scan(found.Root, slices.Concat([]string{"log", "--patch", "--format="}, revisions, []string{"--not", "--remotes", "--"}))
	}
	secret, err := unpushed(append(revisions, "HEAD")[:max(1, len(revisions))]...)
	if secret == nil && err != nil && len(revisions) > 0 {
		secret, _ = unpushed("HEAD")
	}
	return secret
}

// scan runs a git command that prints a diff, and returns the first secret that the diff adds.
func (g *guard) scan(root string, args []string) (*finding, error) {
	scanner := diffScanner{guard: g, root: root}
	err := git.Stream(root, &scanner, slices.Insert(args, 1, "--unified=1", "--src-prefix=a/", "--dst-prefix=b/")...)
	return scanner.result(), err
}

// scanFiles returns the first secret in the files that a git command lists.
func (g *guard) scanFiles(root string, lister, paths, dropped []string) *finding {
	if len(paths) == 0 {
		return nil
	}
	if lister[0] == "grep" { // it takes no absolute path outside a repository
		relative := strings.NewReplacer(root+"/", "", root, ".")
		paths, dropped = replaceEach(relative, paths), replaceEach(relative, dropped)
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

func replaceEach(replacer *strings.Replacer, texts []string) (replaced []string) {
	for _, text := range texts {
		replaced = append(replaced, replacer.Replace(text))
	}
	return replaced
}
