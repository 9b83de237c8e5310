// Package destructive stops commands that wipe the project, the home folder, the system or a disk.
package destructive

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/shell"
)

// Check judges a tool call.
func Check(call *hooks.Call) []hooks.Verdict {
	return shell.Judge(call, func(cmd *shell.Command) *hooks.Verdict {
		return cmp.Or(checkFolders(call, cmd), checkDisks(cmd), checkDownload(cmd))
	})
}

func checkFolders(call *hooks.Call, cmd *shell.Command) *hooks.Verdict {
	switch cmd.Program {
	case "rm", "rimraf", "trash", "trash-put", "shred", "srm", "unlink":
		return remove(placesOf(call), cmd)
	case "find":
		if find := cmd.Find(); find.Deletes && !find.Narrowed && cmd.Args[0].Text == "*" {
			return denyRemoval(placesOf(call).named(cmd, cmd.Args[0]))
		} else if find.Deletes {
			return denyRemoval(placesOf(call).found(find))
		}
	case "chmod", "chown", "chgrp", "setfacl":
		return changePermissions(placesOf(call), cmd)
	case "mv":
		return move(placesOf(call), cmd, sources(cmd))
	case "tar":
		if cmd.HasArgs("--remove-files") {
			return move(placesOf(call), cmd, shell.ParseFlags(cmd.Args, "-f -C --file --directory").Operands)
		}
	case "rsync":
		if cmd.HasArgs("--remove-source-files") {
			return move(placesOf(call), cmd, sources(cmd))
		}
		return mirror(placesOf(call), cmd)
	}
	return nil
}

func remove(p *places, cmd *shell.Command) *hooks.Verdict {
	flags := shell.ParseFlags(cmd.Args, "")
	recursive := flags.Has("-r -R --r[ecursive]") || cmd.Is("rimraf trash trash-put")
	for _, operand := range flags.Operands {
		operand.Glob = operand.Glob || cmd.Is("rimraf") && strings.Contains(operand.Text, "*") // it matches patterns itself
		if place := p.ifUnset(cmd, operand); recursive && place != "" {
			return shell.Deny("unset-variable", "Stopped a removal whose path depends on a variable that is not set here: if it is empty, this deletes %s. Write it as \"${NAME:?}\", or spell the path out.", place)
		}
		if hit := p.named(cmd, operand); recursive || hit.contents || isVitalFile(hit.path) {
			if verdict := denyRemoval(hit); verdict != nil {
				return verdict
			}
		}
	}
	return nil
}

// ifUnset names the protected place that an operand stands for when a variable that nothing sets is empty.
func (p *places) ifUnset(cmd *shell.Command, operand shell.Word) string {
	folder, endsUnknown := strings.CutSuffix(operand.Text, "/"+shell.Unknown)
	switch {
	case cmd.Astray && shell.Among(operand.Text, "* ./*"):
		return "all of the project or the home folder"
	case operand.Unset && shell.Among(strings.TrimPrefix(operand.Text, shell.Unknown), "/ /* /usr /etc /var /home /boot"):
		return "a system folder"
	case operand.EndsUnset && endsUnknown:
		if hit := p.named(cmd, shell.Word{Text: folder + "/"}); hit.kind == home || hit.kind == project || shell.Among(hit.path, "/ /home /Users") {
			return hit.String()
		}
	}
	return ""
}

func denyRemoval(hit target) *hooks.Verdict {
	switch hit.kind {
	case harmless:
		return nil
	case project:
		return shell.Deny("remove-project", "Stopped deleting %s: uncommitted work and unpushed history would be lost. Remove only the files or subfolders that you mean, by name.", hit)
	case history:
		return shell.Deny("remove-git", "Stopped deleting %s: every unpushed commit, branch and stash would be lost. Repair the repository with git commands, or clone it afresh into another folder.", hit)
	case home, personal:
		return shell.Deny("remove-home", "Stopped deleting from %s: the user's files there cannot be brought back. Name the exact subfolder that you mean, and check the path for a stray space or an empty variable.", hit)
	}
	return shell.Deny("remove-system", "Stopped deleting from %s: it would break this machine. Name the exact subfolder that you mean, and check the path for a stray space or an empty variable.", hit)
}

func changePermissions(p *places, cmd *shell.Command) *hooks.Verdict {
	flags := shell.ParseFlags(cmd.Args, "")
	for _, operand := range flags.Operands {
		if !flags.Has("-R --rec[ursive]") && operand.Text != "/" && operand.Text != shell.Unknown {
			continue
		}
		if hit := p.named(cmd, operand); hit.kind == system || hit.kind == home {
			return shell.Deny("permissions", "Stopped %s across %s: the old owners and modes cannot be restored, and logins and programs depend on them. Change only the files or subfolder that need it.", cmd.Program, hit)
		}
	}
	return nil
}

// sources returns a command's operands, less the destination.
func sources(cmd *shell.Command) []shell.Word {
	flags := shell.ParseFlags(cmd.Args, "--target-directory --exclude")
	if cmd.Is("mv") {
		flags = shell.ParseFlags(cmd.Args, "-t -S --target-directory")
	}
	if cmd.Is("mv") && flags.Has("-t --target-directory") || len(flags.Operands) == 0 {
		return flags.Operands
	}
	return flags.Operands[:len(flags.Operands)-1]
}

func move(p *places, cmd *shell.Command, sources []shell.Word) *hooks.Verdict {
	for _, source := range sources {
		hit := p.named(cmd, source)
		if hit.kind != harmless && (!hit.contents || hit.kind == system || hit.kind == home) {
			return shell.Ask("move", "Moving %s breaks whatever expects it there, so it needs the user's approval. Otherwise copy it.", hit)
		}
	}
	return nil
}

// mirror judges rsync --delete, which empties its destination of all that the source lacks.
func mirror(p *places, cmd *shell.Command) *hooks.Verdict {
	flags := shell.ParseFlags(cmd.Args, "-e --exclude --include --filter --exclude-from --rsh")
	last := len(flags.Operands) - 1
	if last < 1 || !flags.Has("--del[ete-before] --delete-[after] --delete-[during] --delete-[excluded]") || flags.Has("-n --dry-run") {
		return nil
	}
	fillsIt := slices.ContainsFunc(flags.Operands[:last], func(source shell.Word) bool {
		return strings.HasSuffix(source.Text, "/") || filepath.Base(source.Text) == "."
	})
	if hit := p.named(cmd, flags.Operands[last]); fillsIt && hit.kind != harmless {
		return shell.Deny("rsync-delete", "Stopped rsync --delete into %s: it removes everything there that the source lacks. Drop --delete, or sync into a subfolder.", hit)
	}
	return nil
}
