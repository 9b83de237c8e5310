package secrets

import (
	"cmp"
	"slices"
	"strings"

	"playbook/hooks/shell"
	"playbook/internal/fsutil"
)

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
		switch {
		case name == "add" || name == "stage":
			p.add(root, paths, flags)
		case name == "reset" && len(paths) == 0 && !flags.Has("--soft"):
			p = pending{dropped: []string{":(exclude)" + root}}
		case !strings.Contains(shell.Joined(flags.Operands, ""), shell.Unknown):
			p.dropped = append(p.dropped, excluding(paths)...)
		}
	}
	return p
}

func (p *pending) add(root string, paths []string, flags shell.Flags) {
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

// relativeTo undoes pathspecs, since git takes no absolute path outside a repository.
func relativeTo(root string, paths []string) (relative []string) {
	replacer := strings.NewReplacer(root+"/", "", root, ".")
	for _, path := range paths {
		relative = append(relative, replacer.Replace(path))
	}
	return relative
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
