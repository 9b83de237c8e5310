package secrets

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/credential"
	"playbook/hooks/repo"
	"playbook/hooks/shell"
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
	found, ok := repo.Find(cmd.Dir)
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
			index = repo.ReadSmall(filepath.Join(found.GitDir, "index"))
		}
		return strings.Contains(index, entry.Name()+"\x00")
	}) {
		return nil
	}
	names, _ := repo.Git(cmd.Dir, args...)
	for name := range strings.SplitSeq(names, "\x00") {
		if path := filepath.Join(found.Root, strings.TrimSpace(name)); g.isSecret(path) {
			return &leak{source: secretFile, name: path}
		}
	}
	return nil
}

func (g *guard) checkGit(cmd *shell.Command) *hooks.Verdict {
	_, name, args := cmd.Git()
	switch name {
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
		if found, _ := repo.Find(cmd.Dir); found.Root != root {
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
		} else if path := cmp.Or(cmd.Path(operand), root); repo.Inside(path, root) {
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
	if matches := credential.Find(strings.Join(shell.Texts(flags.Values("-m --message")), "\n")); len(matches) > 0 {
		return credentialIn("the message", matches[0].Kind, matches[0].Line)
	}
	found, ok := repo.Find(cmd.Dir)
	// A merge stages other people's commits, and the push is still checked.
	if !ok || flags.Has("--dry-run") || repo.ReadSmall(filepath.Join(found.GitDir, "MERGE_HEAD")) != "" {
		return nil
	}
	root, p := found.Root, g.pending(found.Root)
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
		changed = g.scanFiles(root, []string{"--cached"}, p.refreshed, p.dropped)
	}
	if changed != nil {
		return changed
	}
	return cmp.Or(g.scanFiles(root, []string{"--others", "--exclude-standard"}, p.added, p.dropped), g.scanFiles(root, []string{"--others"}, p.forced, p.dropped))
}

func (g *guard) inPush(cmd *shell.Command, args []shell.Word) *finding {
	flags := shell.PushFlags(args)
	found, ok := repo.Find(cmd.Dir)
	if !ok || flags.Has("-n --dry-run -d --delete") {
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
	err := repo.Stream(root, &scanner, slices.Insert(args, 1, "--unified=1", "--src-prefix=a/", "--dst-prefix=b/")...)
	return scanner.result(), err
}

// scanFiles returns the first secret in the files that git ls-files lists.
func (g *guard) scanFiles(root string, options, paths, dropped []string) *finding {
	if len(paths) == 0 {
		return nil
	}
	names, _ := repo.Git(root, slices.Concat([]string{"ls-files", "-z"}, options, []string{"--"}, paths, dropped)...)
	for name := range strings.SplitSeq(names, "\x00") {
		path := filepath.Join(root, name)
		if named := g.newFile(path); named != nil {
			return named
		}
		if text := repo.ReadSmall(path); !strings.Contains(text, "\x00") && !g.isAllowed(path) {
			if matches := credential.Find(text); len(matches) > 0 {
				return credentialIn(path, matches[0].Kind, matches[0].Line)
			}
		}
	}
	return nil
}
