package shell

import (
	"slices"

	"playbook/internal/fsutil"
)

// failedCd is a cd to a folder that is not there.
type failedCd struct {
	from, to string
	command  int // its place among the commands
}

func (w *walker) changeDir(cmd *Command, f frame) {
	if cmd.Program == "pushd" {
		f.dirStack = append(slices.Clip(f.dirStack), f.dir)
	}
	target := w.Home
	switch flags := LeadingFlags(cmd.Args, ""); {
	case flags.Operand(0) == "-":
		target = f.previousDir
	case len(flags.Operands) > 0:
		target = cmd.folder(flags.Operands[0])
		f.dirUnset = flags.Operands[0].Unset && flags.Operand(0) == Unknown
	}
	f.failedCd = failedCd{}
	if w.isMissing(target, f) {
		f.failedCd = failedCd{from: f.dir, to: target, command: len(w.commands)}
	}
	f.previousDir = f.dir
	f.dir = target
}

// isMissing reports whether a cd to target is sure to fail.
func (w *walker) isMissing(target string, f frame) bool {
	const maxEarlier = 16
	if f.remote || target == "" || len(w.commands) > maxEarlier {
		return false
	}
	// Any other earlier command may have made the folder, or be set -e.
	mayMatter := func(cmd *Command) bool { return cmd.Program != "" && !cmd.Is("cd pushd echo ls pwd export test [") }
	return !slices.ContainsFunc(w.commands, mayMatter) && !fsutil.Exists(target)
}

// undoFailedCd goes back once no test depends on a failed cd: the next command runs where the last one did.
func (w *walker) undoFailedCd(f frame) {
	if f.tested || f.failedCd.to == "" || f.dir != f.failedCd.to {
		return
	}
	leaves := func(cmd *Command) bool { return cmd.Is("exit return continue break die fail abort") }
	if !slices.ContainsFunc(w.commands[f.failedCd.command:], leaves) {
		f.dir = f.failedCd.from
	}
}
