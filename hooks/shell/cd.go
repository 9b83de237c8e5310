package shell

import (
	"os"
	"slices"
)

// failedMove is a cd to a folder that is not there.
type failedMove struct {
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
		f.astray = flags.Operands[0].Unset && flags.Operand(0) == Unknown
	}
	if f.failed = (failedMove{}); w.isMissing(target, f) {
		f.failed = failedMove{from: f.dir, to: target, command: len(w.commands)}
	}
	f.dir, f.previousDir = target, f.dir
}

// isMissing reports whether a cd to target is sure to fail.
func (w *walker) isMissing(target string, f frame) bool {
	const maxEarlier = 16
	if f.remote || target == "" || len(w.commands) > maxEarlier {
		return false
	}
	// Any other earlier command may have made the folder, or be set -e.
	if slices.ContainsFunc(w.commands, func(cmd *Command) bool { return cmd.Program != "" && !cmd.Is("cd pushd echo ls pwd export test [") }) {
		return false
	}
	_, err := os.Stat(target)
	return err != nil
}

// carryOn undoes a failed cd once no test depends on it: the next command runs where the last one did.
func (w *walker) carryOn(f frame) {
	if f.tested || f.failed.to == "" || f.dir != f.failed.to {
		return
	}
	mayLeave := slices.ContainsFunc(w.commands[f.failed.command:], func(cmd *Command) bool { return cmd.Is("exit return continue break die fail abort") })
	if !mayLeave {
		f.dir = f.failed.from
	}
}
