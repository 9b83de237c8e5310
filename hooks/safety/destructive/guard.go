// Package destructive stops commands that wipe the project, the home folder, the system or a disk.
//
// A place is a folder that is protected, and a target is the place, if any, that an operand stands for.
package destructive

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"playbook/hooks"
	"playbook/hooks/internal/judge"
	"playbook/hooks/shell"
)

// Check judges a tool call.
func Check(call *hooks.Call) []hooks.Verdict {
	return judge.Commands(call, func(cmd *shell.Command) *hooks.Verdict {
		return cmp.Or(checkFolders(call, cmd), checkDisks(cmd), checkDownload(cmd))
	})
}

func checkFolders(call *hooks.Call, cmd *shell.Command) *hooks.Verdict {
	switch cmd.Program {
	case "rm", "rimraf", "trash", "trash-put", "shred", "srm", "unlink":
		return placesOf(call).checkRemove(cmd)
	case "find":
		find := cmd.Find()
		if !find.Deletes {
			return nil
		}
		if !find.Narrowed && cmd.Arg(0).Is("*") {
			return denyRemoval(placesOf(call).named(cmd, cmd.Arg(0)))
		}
		return denyRemoval(placesOf(call).found(find))
	case "chmod", "chown", "chgrp", "setfacl":
		return placesOf(call).checkPermissions(cmd)
	case "mv":
		return placesOf(call).checkMove(cmd, sources(cmd))
	case "tar":
		if cmd.HasArgs("--remove-files") {
			return placesOf(call).checkMove(cmd, shell.ParseFlags(cmd.Args, "-f -C --file --directory").Operands)
		}
	case "rsync":
		if cmd.HasArgs("--remove-source-files") {
			return placesOf(call).checkMove(cmd, sources(cmd))
		}
		return placesOf(call).checkMirror(cmd)
	}
	return nil
}

func (p *places) checkRemove(cmd *shell.Command) *hooks.Verdict {
	flags := shell.ParseFlags(cmd.Args, "")
	recursive := flags.Has("-r -R --r[ecursive]") || cmd.Is("rimraf trash trash-put")
	for _, operand := range flags.Operands {
		if cmd.Is("rimraf") && strings.Contains(operand.Text, "*") {
			operand.Glob = true // it matches patterns itself
		}
		if place := p.ifUnset(cmd, operand); recursive && place != "" {
			return judge.Deny("unset-variable", "Stopped a removal whose path depends on a variable that is not set"+
				" here: if it is empty, this deletes %s. Write it as \"${NAME:?}\", or spell the path out.", place)
		}
		hit := p.named(cmd, operand)
		succeeds := recursive || hit.contents || isVitalFile(hit.path)
		if succeeds && hit.kind != harmless {
			return denyRemoval(hit)
		}
	}
	return nil
}

// ifUnset names the protected place that an operand stands for when a variable that nothing sets is empty.
func (p *places) ifUnset(cmd *shell.Command, operand shell.Word) string {
	folder, endsUnknown := strings.CutSuffix(operand.Text, "/"+shell.Unknown)
	withoutVariable := strings.TrimPrefix(operand.Text, shell.Unknown)
	switch {
	case cmd.DirUnset && operand.Is("* ./*"):
		return "all of the project or the home folder"
	case operand.Unset && shell.Among(withoutVariable, "/ /* /usr /etc /var /home /boot"):
		return "a system folder"
	case operand.EndsUnset && endsUnknown:
		hit := p.named(cmd, shell.Word{Text: folder + "/"})
		if hit.kind == home || hit.kind == project || shell.Among(hit.path, "/ /home /Users") {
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
		return judge.Deny("remove-project", "Stopped deleting %s: uncommitted work and unpushed history would be lost."+
			" Remove only the files or subfolders that you mean, by name.", hit)
	case history:
		return judge.Deny("remove-git", "Stopped deleting %s: every unpushed commit, branch and stash would be lost."+
			" Repair the repository with git commands, or clone it afresh into another folder.", hit)
	case home, personal:
		return judge.Deny("remove-home", "Stopped deleting from %s: the user's files there cannot be brought back."+
			" Name the exact subfolder that you mean, and check the path for a stray space or an empty variable.", hit)
	}
	return judge.Deny("remove-system", "Stopped deleting from %s: it would break this machine."+
		" Name the exact subfolder that you mean, and check the path for a stray space or an empty variable.", hit)
}

func (p *places) checkPermissions(cmd *shell.Command) *hooks.Verdict {
	flags := shell.ParseFlags(cmd.Args, "")
	for _, operand := range flags.Operands {
		if !flags.Has("-R --rec[ursive]") && operand.Text != "/" && operand.Text != shell.Unknown {
			continue
		}
		if hit := p.named(cmd, operand); hit.isSystemOrHome() {
			return judge.Deny("permissions", "Stopped %s across %s:"+
				" the old owners and modes cannot be restored, and logins and programs depend on them."+
				" Change only the files or subfolder that need it.", cmd.Program, hit)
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

func (p *places) checkMove(cmd *shell.Command, sources []shell.Word) *hooks.Verdict {
	for _, source := range sources {
		hit := p.named(cmd, source)
		if hit.kind != harmless && (!hit.contents || hit.isSystemOrHome()) {
			return judge.Ask("move", "Moving %s breaks whatever expects it there, so it needs the user's approval."+
				" Otherwise copy it.", hit)
		}
	}
	return nil
}

// checkMirror judges rsync --delete, which empties its destination of all that the source lacks.
func (p *places) checkMirror(cmd *shell.Command) *hooks.Verdict {
	flags := shell.ParseFlags(cmd.Args, "-e --exclude --include --filter --exclude-from --rsh")
	last := len(flags.Operands) - 1
	deletes := flags.Has("--del[ete-before] --delete-[after] --delete-[during] --delete-[excluded]")
	if last < 1 || !deletes || flags.Has("-n --dry-run") {
		return nil
	}
	fillsIt := slices.ContainsFunc(flags.Operands[:last], func(source shell.Word) bool {
		return strings.HasSuffix(source.Text, "/") || filepath.Base(source.Text) == "."
	})
	if hit := p.named(cmd, flags.Operands[last]); fillsIt && hit.kind != harmless {
		return judge.Deny("rsync-delete", "Stopped rsync --delete into %s:"+
			" it removes everything there that the source lacks. Drop --delete, or sync into a subfolder.", hit)
	}
	return nil
}
